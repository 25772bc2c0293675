import * as v from 'valibot';
import { count } from '../amounts.ts';
import type { UsageChart } from '../study/log/usage-chart.ts';
import type { Curve } from '../study/progress/curve.ts';
import { takes, type Calls } from './call.ts';

const job = v.object({
  submission: count,
  proc: count,
});
export type JobName = v.InferOutput<typeof job>;

/** A stream, or a file by its name in the job's working folder. */
export type OutputSource = 'stdout' | 'stderr' | { file: string };

export type JobOutput =
  /** The end of it. `path` is set once it is on the user's computer. */
  | { text: string; isCut: boolean; isLive: boolean; path?: string }
  /** Why there is nothing to show. `path` is set for a file that is there, but is not text or no longer the job's. */
  | { absent: string; detail?: string; path?: string };

export interface JobSetup {
  /** The results that it names. */
  files: string[];
  /** Its files are saved when it is evicted, so that it can go on where it was. */
  resumes: boolean;
  /** The names of the study's values, and whether it has a progress number. */
  values: string[];
  hasProgress: boolean;
  /** How far it has got by that number, from 0 to 1, while it runs. */
  fraction?: number;
  /** Or why that is not known. */
  progressTrouble?: string;
}

export interface JobCurve {
  curve: Curve;
  isLive: boolean;
  /** Why its end may be missing. */
  note?: string;
}

export const watchApi = {
  /** It never logs in. For a running job it costs the scheduler one question. */
  jobOutput: takes(
    v.object({
      ...job.entries,
      source: v.union([v.picklist(['stdout', 'stderr']), v.object({ file: v.string() })]),
    }),
  ).gives<JobOutput>(),
  /** Every reading of the value of that name. For a running job it costs as `jobOutput` does. */
  jobCurve: takes(v.object({ ...job.entries, value: v.string() })).gives<JobCurve>(),
  /** `text` is the submit file's, where a tab has it. */
  jobSetup: takes(v.object({ ...job.entries, text: v.optional(v.string()) })).gives<JobSetup>(),
  /** The job as the scheduler has it, after the site's changes. It asks condor_q, so call it only for the user. */
  queuedJobAd: takes(job).gives<{ ad: string } | { absent: string }>(),
  usageChart: takes(count).gives<UsageChart>(),
};
export type WatchCalls = Calls<typeof watchApi>;
