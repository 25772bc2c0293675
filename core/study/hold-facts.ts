// What is known of held jobs, and what can be done about them.
import * as v from 'valibot';

export type JobAction = 'hold' | 'release' | 'remove';

export const raisableLimits = ['memory', 'disk', 'time'] as const;

/** Memory and disk are in MB, and time in seconds. */
export type Limit = (typeof raisableLimits)[number];

export interface Raise {
  limit: Limit;
  amount: number;
}

/** The largest of HTCondor's 32-bit numbers. */
export const LARGEST_LIMIT = 2 ** 31 - 1;

const limit = v.picklist(raisableLimits);
export const limitAmounts = v.record(limit, v.optional(v.number()));
const stopEntries = { owner: v.picklist(['job', 'pool']), rule: v.string() };

export const holdFactsSchema = v.object({
  /** How the run that led to the hold ended, if it ended by itself. */
  exitCode: v.optional(v.number()),
  signal: v.optional(v.number()),
  /** Whether that ending counts as a failure. */
  failed: v.optional(v.boolean()),
  /** The time is known only where a limit on it was what stopped the job. */
  allowed: limitAmounts,
  used: limitAmounts,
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
