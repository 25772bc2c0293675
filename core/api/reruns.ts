import * as v from 'valibot';
import { count, type Payloads } from './payloads.ts';
import type { Job, JobState, ResubmitRequest, Submission } from './submissions.ts';
import type { Usage } from './trial.ts';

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

/** The most that any of so many jobs used. */
export interface EarlierUsage extends Usage {
  jobs: number;
}

/** A submit file or a list of runs, as it was submitted and as it is. */
export interface Difference {
  name: string;
  was: string;
  now: string;
}

export interface FileChanges {
  /** What to send to run it as it is now. */
  text: string;
  differences: Difference[];
  /** Only some of the file's jobs would run. */
  isPart: boolean;
  /** How many of those it still makes. */
  jobsLeft: number;
  /** Names the cases that it no longer makes. */
  casesGone: string | undefined;
  /** The submission to resubmit for all of the file's jobs, where there is one. */
  whole: number | undefined;
}

export const whichJobs = v.optional(v.union([v.literal('failed'), v.pipe(v.array(count), v.minLength(1))]));

export interface RerunCalls {
  /** What a resubmit would pass over, if anything. `unsaved` is the builder's text for that file. */
  fileChanges(
    request: Pick<ResubmitRequest, 'submission' | 'only'> & { unsaved?: string },
  ): Promise<FileChanges | undefined>;
  /** Overrules how the latest runs of jobs that have ended are counted. Gives how many it changed. */
  markJobs(request: { submission: number; procs: number[]; as: 'failed' | 'succeeded' }): Promise<number>;
  /** Of the jobs in a submit file's latest submissions that had a success. */
  earlierUsage(file: string): Promise<EarlierUsage>;
}

export const rerunPayloads: Payloads<RerunCalls> = {
  fileChanges: v.object({ submission: count, only: whichJobs, unsaved: v.optional(v.string()) }),
  markJobs: v.object({ submission: count, procs: v.array(count), as: v.picklist(['failed', 'succeeded']) }),
  earlierUsage: v.string(),
};
