import * as v from 'valibot';
import { count } from '../amounts.ts';
import { submitterSchema } from '../submit/world.ts';
import type { FolderEntry, TrialResult } from '../study/trial/result.ts';
import { gives, takes, type Calls } from './call.ts';

export interface JobView {
  label: string;
  /** Parents first. Null on shared storage, where the job starts in `folder` and nothing is sent. */
  entries: FolderEntry[] | null;
  folder: string;
  /** The program and its arguments. */
  command: string[];
  stdin: string | null;
  environment: Record<string, string>;
  /** Inputs that the machine fetches itself. */
  urls: string[];
}

/** One job of a submit file, which need not be saved. `index` is its place in the file, from 0. */
const chosenJob = v.object({ file: v.string(), text: v.string(), index: count, submitter: submitterSchema });
export type ChosenJob = v.InferOutput<typeof chosenJob>;

export const trialApi = {
  viewJob: takes(chosenJob).gives<JobView>(),
  /** The results of earlier runs that Submit would leave out of the folders that any job of the file sends. */
  leftOutResults: takes(v.omit(chosenJob, ['index'])).gives<string[]>(),
  /** Runs the user's program on this computer, so ask first. It resolves when the program has ended. */
  tryHere: takes(
    v.object({ ...chosenJob.entries, limitSeconds: v.pipe(count, v.maxValue(86_400)) }),
  ).gives<TrialResult>(),
  stopTrial: gives(),
  /** Of a submission of one job, once that has ended or is held. */
  poolTrialResult: takes(v.object({ submission: count, submitter: submitterSchema })).gives<TrialResult>(),
};
export type TrialCalls = Calls<typeof trialApi>;

export interface TrialEvents {
  /** The end of all that the program on this computer has printed so far. */
  trialOutput: string;
}
