// A submission and its jobs, as the history keeps them and the window shows them.
import * as v from 'valibot';
import { count } from '../amounts.ts';
import type { Failure } from '../errors.ts';
import type { Clusters } from './clusters.ts';
import { holdFactsSchema, limitAmounts } from './hold-facts.ts';
import type { Outlook, Work } from './progress/outlook.ts';

export const jobStates = ['idle', 'running', 'held', 'succeeded', 'failed', 'removed'] as const;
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
  /** The unmade jobs were held with the rest, so only a release lets them be made. */
  isFeedHeld: v.optional(v.boolean()),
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
  /** Its runs came with an exported study. */
  isImported?: boolean;
  /** Names the failed cases that this rerun no longer found in the file. */
  casesGone?: string;
  /** Why it was not sent, or why results could not be fetched. */
  failure: Failure | null;
  /** The dated folder that holds what its results replaced. */
  setAside: string | null;
  /** Null while it is live or can't change. Otherwise when what is shown was last known to be so. */
  asOf: number | null;
  stuck: Stuck | null;
  /** Of its jobs' latest runs. */
  outlook?: Outlook;
  /** What the user calls it. Like the note, it may be empty. */
  name: string;
  note: string;
  isArchived: boolean;
}

/** The pool has its jobs, and a result waits for a file to be closed. An input that is open leaves it unsent instead. */
export const awaitsOpenFile = ({ state, failure }: Submission): boolean => state === 'submitted' && !!failure?.openFile;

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

/** What is known of a job and its latest attempt. */
export const progressSchema = v.object({
  ...attemptSchema.entries,
  state: v.picklist(jobStates),
  /** Why it counts as failed whatever its exit code: a rule of the user's, or their mark. */
  failedBecause: v.optional(v.string()),
  /** The rules or the user have had their say, so its files need not be read again. */
  isJudged: v.optional(v.boolean()),
  /** The user has said how it ended, so no limit on a value judges it. */
  isMarked: v.optional(v.boolean()),
  holdReason: v.nullable(v.string()),
  holdCode: numberOrNull,
  holdSubcode: numberOrNull,
  /** Of its latest hold. Absent where the scheduler did not answer. */
  holdFacts: v.optional(holdFactsSchema),
  /** The limits that the user raised while it was in the queue. */
  raised: v.optional(limitAmounts),
  /** How often it has started. */
  attempts: count,
  /** How often it was released, or queued again after it had exited. */
  comebacks: v.optional(count),
  /** Those before the latest; see `attemptsOf`. */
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

/** The latest run of a job that was resubmitted on its own or with some of its siblings. */
export interface Rerun extends Omit<Job, 'index' | 'resultsFolder' | 'rerun'> {
  submission: number;
}

/** What became of a submission's jobs that were run again. */
export interface Reruns {
  /** How many were. */
  jobs: number;
  unfetched: number;
  /** Those that have their latest runs, oldest first. */
  submissions: number[];
  newest: number;
  /** Of all its jobs, each as its latest run stands. */
  counts: Record<JobState, number>;
}

/** A held or removed job counts as failed, since it will not succeed by itself. */
export const failedStates: readonly JobState[] = ['failed', 'held', 'removed'];

export function latestCounts({ counts, reruns }: Submission): Record<JobState, number> {
  return reruns?.counts ?? counts;
}

export const workOf = (submission: Submission): Work => ({ ...submission, counts: latestCounts(submission) });
