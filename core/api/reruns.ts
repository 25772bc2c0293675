import * as v from 'valibot';
import { count, type Payloads } from './payloads.ts';
import type { Job, JobState, Submission } from './submissions.ts';
import type { Usage } from './trial.ts';

/** The latest run of a job that was resubmitted on its own or with some of its siblings. */
export interface Rerun extends Omit<Job, 'index' | 'proc' | 'label' | 'resultsFolder' | 'rerun'> {
  submission: number;
}

/** What became of a submission's jobs that were run again. */
export interface Reruns {
  /** How many were. */
  jobs: number;
  unfetched: number;
  /** The newest submission that has some of them. */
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

export interface RerunCalls {
  /** Overrules how the latest runs of jobs that have ended are counted. Gives how many it changed. */
  markJobs(request: { submission: number; procs: number[]; as: 'failed' | 'succeeded' }): Promise<number>;
  /** Of the jobs in a submit file's latest submissions that had a success. */
  earlierUsage(file: string): Promise<EarlierUsage>;
}

export const rerunPayloads: Payloads<RerunCalls> = {
  markJobs: v.object({ submission: count, procs: v.array(count), as: v.picklist(['failed', 'succeeded']) }),
  earlierUsage: v.string(),
};
