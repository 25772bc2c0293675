import * as v from 'valibot';
import { count } from '../amounts.ts';
import { jobStates, type Job, type JobState, type Submission } from '../study/submission.ts';
import type { Payloads } from './payloads.ts';

/** A job of the user's that is in the queue, and that this Perch does not follow. */
export interface OtherJob {
  id: string;
  /** Its batch name, or else its command. */
  name: string;
  state: JobState;
  machine: string | null;
  /** Milliseconds since 1970. */
  submittedAt: number;
  holdReason: string | null;
}

/** What the scheduler said of jobs whose event log is silent. */
export interface Reconciliation {
  corrected: number;
  /** Neither in its queue nor in its history. */
  missing: number;
}

export const MOST_OTHER_JOBS = 20_000;

const exportSchema = v.object({ path: v.string(), search: v.string(), separator: v.picklist([',', ';']) });
const otherActionSchema = v.object({
  connection: v.string(),
  action: v.picklist(['hold', 'release', 'remove']),
  jobs: v.array(v.object({ id: v.pipe(v.string(), v.regex(/^\d+\.\d+$/)), submittedAt: count })),
});
export type OtherJobsAction = v.InferOutput<typeof otherActionSchema>;

/** The first jobs of a submission as they were sent, before any of the site's rules changed them. */
export interface SentJobs {
  submission: number;
  fileName: string;
  /** Milliseconds since 1970. */
  createdAt: number;
  /** A submit file that needs no other file to be read. */
  text: string;
  labels: string[];
}

export interface HistoryCalls {
  /** Newest first. */
  listSubmissions(page: { offset: number; limit: number }): Promise<{ total: number; rows: Submission[] }>;
  listJobs(page: { submission: number; offset: number; limit: number; state?: JobState }): Promise<Job[]>;
  submissionText(submission: number): Promise<string>;
  /** Of the newest submissions. */
  sentJobs(limits: { submissions: number; jobsEach: number }): Promise<SentJobs[]>;
  /** Those that hold every word, newest first. */
  searchSubmissions(request: { search: string; limit: number }): Promise<{ total: number; rows: Submission[] }>;
  /** Writes a row for each job, and gives their number. */
  exportHistory(request: v.InferOutput<typeof exportSchema>): Promise<number>;
  /** With `giveUp`, missing jobs are marked as removed. */
  reconcile(request: { submission: number; giveUp?: boolean }): Promise<Reconciliation>;
  listOtherJobs(connection: string): Promise<OtherJob[]>;
  /** Gives the number that it changed. */
  actOnOtherJobs(request: OtherJobsAction): Promise<number>;
}

const few = v.pipe(count, v.minValue(1), v.maxValue(200));

export const historyPayloads: Payloads<HistoryCalls> = {
  listSubmissions: v.object({ offset: count, limit: count }),
  listJobs: v.object({ submission: count, offset: count, limit: count, state: v.optional(v.picklist(jobStates)) }),
  submissionText: count,
  sentJobs: v.object({ submissions: few, jobsEach: few }),
  searchSubmissions: v.object({ search: v.string(), limit: count }),
  exportHistory: exportSchema,
  reconcile: v.object({ submission: count, giveUp: v.optional(v.boolean()) }),
  listOtherJobs: v.string(),
  actOnOtherJobs: otherActionSchema,
};
