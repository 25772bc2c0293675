import * as v from 'valibot';
import { count, type Payloads } from './payloads.ts';

export type JobAction = 'hold' | 'release' | 'remove';

export const raisableLimits = ['memory', 'disk', 'time'] as const;
/** Memory and disk are in MB, and time in seconds. */
export type Limit = (typeof raisableLimits)[number];

export interface Raise {
  limit: Limit;
  amount: number;
}

const limit = v.picklist(raisableLimits);
const amounts = v.record(limit, v.optional(v.number()));
const stopEntries = { owner: v.picklist(['job', 'pool']), rule: v.string() };

export const holdFactsSchema = v.object({
  /** How the run that led to the hold ended, if it ended by itself. */
  exitCode: v.optional(v.number()),
  signal: v.optional(v.number()),
  /** Whether that ending counts as a failure. */
  failed: v.optional(v.boolean()),
  /** The time is known only where a limit on it was what stopped the job. */
  allowed: amounts,
  used: amounts,
  /** Its program is to be found on the machine, so sending files can't mend it. */
  keepsProgram: v.optional(v.boolean()),
  /** It was released from a hold of this kind before. */
  isRepeat: v.optional(v.boolean()),
  /** The rule that would stop it if it were just released. Null for none, and absent where that can't be told. */
  again: v.nullish(
    v.object({
      ...stopEntries,
      limit: v.optional(limit),
      /** It would do so even if the program no longer failed. */
      despiteSuccess: v.boolean(),
      /** The job would get further first, from its restart files. */
      resumes: v.boolean(),
    }),
  ),
  /** What would get it further. There is no amount where nothing would, and `cappedBy` says why it is no greater. */
  raise: v.optional(
    v.object({ limit, amount: v.optional(v.number()), cappedBy: v.optional(v.picklist(['job', 'pool', 'machines'])) }),
  ),
});

/** What the queue knew of a job when it was held, which the event log leaves out. */
export type HoldFacts = v.InferOutput<typeof holdFactsSchema>;

/** A rule that holds or removes a job, as `name = expression`. */
export type Stop = Pick<NonNullable<HoldFacts['again']>, 'owner' | 'rule'>;

export type HoldFix = ({ kind: 'raise' } & Raise) | { kind: 'send-files' } | { kind: 'release' };

/** The jobs of a submission that are held for one cause. */
export interface HeldGroup {
  /** Such as "Ran out of memory". */
  title: string;
  advice: string;
  /** With a fix that raises a limit: the most that its jobs were allowed, or else used. */
  raisedFrom?: number;
  /** Absent where nothing that is done to the held jobs can help. */
  fix?: HoldFix;
  /** Just releasing them would lead to a hold again. */
  holdsAgain: boolean;
  procs: number[];
  /** The first job stands for the group. */
  example: {
    label: string;
    /** HTCondor's own words. */
    reason: string;
    /** The end of what a failed program wrote, once that has been fetched. */
    lastWords?: { stream: 'stderr' | 'stdout'; text: string };
  };
}

export interface JobChoice {
  submission: number;
  /** Absent for all. */
  procs?: number[];
}

export interface HoldCalls {
  /** The largest group first. It asks the pool nothing. */
  heldGroups(submission: number): Promise<HeldGroup[]>;
  /** How many of the jobs are in each state that an action can change. */
  countInQueue(choice: JobChoice): Promise<{ idle: number; running: number; held: number }>;
  /** Gives the number of jobs that it changed, passing over those to which the action doesn't apply. */
  actOnJobs(request: JobChoice & { action: JobAction }): Promise<number>;
  /** Gives the number released. A job that already has more keeps it. Rejects a raise that could not help. */
  raiseAndRelease(request: JobChoice & Raise): Promise<number>;
  /** The most that each limit was raised to for jobs that then succeeded. */
  raisesThatWorked(submission: number): Promise<Raise[]>;
  /** `changed` names the files that are new or were changed since the submit. */
  sendFilesAndRelease(choice: JobChoice): Promise<{ released: number; changed: string[] }>;
}

const choice = { submission: count, procs: v.optional(v.pipe(v.array(count), v.minLength(1))) };

/** The largest of HTCondor's 32-bit numbers. */
export const LARGEST_LIMIT = 2 ** 31 - 1;

export const holdPayloads: Payloads<HoldCalls> = {
  heldGroups: count,
  raisesThatWorked: count,
  countInQueue: v.object(choice),
  actOnJobs: v.object({ ...choice, action: v.picklist(['hold', 'release', 'remove']) }),
  raiseAndRelease: v.object({
    ...choice,
    limit,
    amount: v.pipe(count, v.minValue(1), v.maxValue(LARGEST_LIMIT)),
  }),
  sendFilesAndRelease: v.object(choice),
};
