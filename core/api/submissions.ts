import * as v from 'valibot';
import type { Failure } from '../errors.ts';
import type { Clusters } from './clusters.ts';
import { holdFactsSchema, raisableLimits } from './holds.ts';
import { count, type Payloads } from './payloads.ts';
import { whichJobs, type Rerun, type Reruns } from './reruns.ts';

const jobStates = ['idle', 'running', 'held', 'succeeded', 'failed', 'removed'] as const;
export type JobState = (typeof jobStates)[number];

/** See docs/lifecycle.md. */
export type SubmissionState = 'sending' | 'unknown' | 'not-sent' | 'submitted' | 'finished' | 'forgotten';

/** The states in which Perch follows a submission. */
export const openStates: readonly SubmissionState[] = ['sending', 'unknown', 'submitted'];
export const isOpen = (state: SubmissionState): boolean => openStates.includes(state);

/** How many waiting or running jobs will not end by themselves, by cause. */
export const stuckSchema = v.object({
  /** The scheduler makes no more of a gradual sweep until held jobs are released or removed. */
  unmade: count,
  /** In neither the queue nor its history, with nothing in the log. */
  missing: count,
  /** Their own rules start them again and again, with no limit. */
  endless: count,
});
export type Stuck = v.InferOutput<typeof stuckSchema>;

export interface Submission {
  id: number;
  /** The submit file; its results land beside it. */
  file: string;
  connection: string;
  /** Milliseconds since 1970. */
  createdAt: number;
  state: SubmissionState;
  /** The first of `clusters`. */
  cluster: number | null;
  clusters: Clusters;
  jobs: number;
  counts: Record<JobState, number>;
  /** Jobs that have ended and whose results are not here yet. */
  unfetched: number;
  /** The user has cancelled a fetch, so results wait on the access point. */
  fetchPaused: boolean;
  resubmits: number | null;
  reruns?: Reruns;
  /** Names the failed cases that this rerun no longer found in the file. */
  casesGone?: string;
  /** Why it was not sent, or why results could not be fetched. */
  failure: Failure | null;
  /** The dated folder that holds what its results replaced. */
  setAside: string | null;
  /** Null while it is live or can't change. Otherwise when what is shown was last known to be so. */
  asOf: number | null;
  stuck: Stuck | null;
}

/** Forgetting can't be undone, so it is only for a submission that Perch can't bring to its end. */
export const canForget = ({ state, asOf, failure, stuck }: Submission): boolean =>
  (state === 'unknown' || state === 'submitted') && Boolean(asOf ?? failure ?? stuck?.missing);

const numberOrNull = v.nullable(v.number());

/** One start of a job on a machine. */
const attemptSchema = v.object({
  machine: v.nullable(v.string()),
  startedAt: numberOrNull,
  endedAt: numberOrNull,
  exitCode: numberOrNull,
  signal: numberOrNull,
  /** What stopped it, if it did not end by itself. */
  interruption: v.nullable(v.picklist(['evicted', 'lost', 'held', 'removed'])),
});
export type Attempt = v.InferOutput<typeof attemptSchema>;

const amounts = v.record(v.picklist(raisableLimits), v.optional(v.number()));

/** What is known of a job and its latest attempt. */
export const progressSchema = v.object({
  ...attemptSchema.entries,
  state: v.picklist(jobStates),
  /** Why it counts as failed whatever its exit code: a rule of the user's, or their mark. */
  failedBecause: v.optional(v.string()),
  /** The rules or the user have had their say, so its files need not be read again. */
  isJudged: v.optional(v.boolean()),
  holdReason: v.nullable(v.string()),
  holdCode: numberOrNull,
  holdSubcode: numberOrNull,
  /** Of its latest hold. Absent where the scheduler did not answer. */
  holdFacts: v.optional(holdFactsSchema),
  /** The limits that the user raised while it was in the queue. */
  raised: v.optional(amounts),
  /** How often it has started. */
  attempts: count,
  /** How often it was released, or queued again after it had exited. */
  comebacks: v.optional(count),
  /** Those before the latest; see core/log/attempts.ts. */
  earlierAttempts: v.array(attemptSchema),
  earlierEvictions: v.object({ count, seconds: v.number() }),
  requestedMemoryMb: numberOrNull,
  /** The most that any attempt used. */
  memoryMb: numberOrNull,
  diskKb: numberOrNull,
  /** What its machine sent back when it ended. */
  returnedBytes: v.optional(v.number()),
});

export interface Job extends v.InferOutput<typeof progressSchema> {
  /** Its place in the submit file, from 0. */
  index: number;
  /** Its place among the jobs that were sent, by which calls name it. */
  proc: number;
  /** Such as "12.10". */
  id: string | null;
  /** Its folder or row values, to tell it from its siblings. */
  label: string;
  resultsFolder: string;
  rerun?: Rerun;
}

export interface SubmitRequest {
  /** Made by the caller once per intent, so that a double click submits once. */
  token: string;
  file: string;
  text: string;
  connection: string;
  /** Submit in spite of errors from the checks. */
  force?: boolean;
  /** The user has agreed that the commands in the file (`include command`, `from cmd |`) may run. */
  allowCommands?: boolean;
  /** Sends only the jobs at these places in the file, from 0. Each keeps its own `$(Process)`. */
  jobs?: number[];
  /** Send earlier runs' outputs along with the inputs. */
  continueFromResults?: boolean;
}

export interface ResubmitRequest {
  token: string;
  submission: number;
  /** Send earlier runs' outputs along with the inputs. */
  continueFromResults?: boolean;
  /** Only these jobs, by `proc`, each with the row that it had. Those that are held are then removed. */
  only?: 'failed' | number[];
  /** With `only`, takes each job's row from the same place in today's item file or folder. */
  freshRows?: boolean;
  /** Without `only`, takes the rows that it had, instead of reading them again. */
  keepsRows?: boolean;
  /** An edited text to send instead. */
  text?: string;
  /** Another saved connection to send it over. */
  connection?: string;
}

export interface SubmissionCalls {
  /** Rejects where nothing could be planned. A later failure gives a submission that is `not-sent` or `unknown`. */
  submit(request: SubmitRequest): Promise<Submission>;
  /** For one that was not sent this is Retry, which keeps its number. */
  resubmit(request: ResubmitRequest): Promise<Submission>;
  /** Newest first. */
  listSubmissions(page: { offset: number; limit: number }): Promise<{ total: number; rows: Submission[] }>;
  listJobs(page: { submission: number; offset: number; limit: number; state?: JobState }): Promise<Job[]>;
  submissionText(submission: number): Promise<string>;
  /** Logs in if need be, and brings it and its reruns up to date. */
  catchUp(submission: number): Promise<void>;
  /** Stops following one that can't be followed. It leaves the pool alone. */
  forget(submission: number): Promise<Submission>;
}

export interface SubmissionEvents {
  submissionChanged: Submission;
  /** Before anything is sent: the results of earlier runs that are left out of the folders that `file` sends. */
  resultsLeftOut: { file: string; names: string[] };
  transferProgress: {
    submission: number;
    direction: 'up' | 'down';
    bytesDone: number;
    bytes: number;
    bytesPerSecond?: number;
  };
}

const token = v.pipe(v.string(), v.uuid());
const flag = v.optional(v.boolean());

export const submissionPayloads: Payloads<SubmissionCalls> = {
  submit: v.object({
    token,
    file: v.string(),
    text: v.string(),
    connection: v.string(),
    force: flag,
    allowCommands: flag,
    continueFromResults: flag,
    jobs: v.optional(v.pipe(v.array(count), v.minLength(1))),
  }),
  resubmit: v.object({
    token,
    submission: count,
    continueFromResults: flag,
    only: whichJobs,
    freshRows: flag,
    keepsRows: flag,
    text: v.optional(v.string()),
    connection: v.optional(v.string()),
  }),
  listSubmissions: v.object({ offset: count, limit: count }),
  listJobs: v.object({ submission: count, offset: count, limit: count, state: v.optional(v.picklist(jobStates)) }),
  submissionText: count,
  catchUp: count,
  forget: count,
};
