import * as v from 'valibot';
import { count } from '../amounts.ts';
import type { Difference } from '../study/plan/changes.ts';
import type { Usage } from '../study/trial/result.ts';
import { takes, type Calls } from './call.ts';

/** The most that any of so many jobs used. */
export interface EarlierUsage extends Usage {
  jobs: number;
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

export const rerunApi = {
  /** What a resubmit would pass over, if anything. `unsaved` is the builder's text for that file. */
  fileChanges: takes(v.object({ submission: count, only: whichJobs, unsaved: v.optional(v.string()) })).gives<
    FileChanges | undefined
  >(),
  /** Overrules how the latest runs of jobs that have ended are counted. Gives how many it changed. */
  markJobs: takes(
    v.object({ submission: count, procs: v.array(count), as: v.picklist(['failed', 'succeeded']) }),
  ).gives<number>(),
  /** Of the jobs in a submit file's latest submissions that had a success. */
  earlierUsage: takes(v.string()).gives<EarlierUsage>(),
};
export type RerunCalls = Calls<typeof rerunApi>;
