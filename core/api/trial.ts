import * as v from 'valibot';
import { count } from '../amounts.ts';
import type { Submitter } from '../submit/world.ts';
import type { FolderEntry, TrialResult } from '../trial/result.ts';
import type { Payloads } from './payloads.ts';

/** One job of a submit file, which need not be saved. */
export interface ChosenJob {
  file: string;
  text: string;
  /** Its place in the file, from 0. */
  index: number;
  submitter: Submitter;
}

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

export interface TrialCalls {
  viewJob(job: ChosenJob): Promise<JobView>;
  /** The results of earlier runs that Submit would leave out of the folders that any job of the file sends. */
  leftOutResults(file: Omit<ChosenJob, 'index'>): Promise<string[]>;
  /** Runs the user's program on this computer, so ask first. It resolves when the program has ended. */
  tryHere(request: ChosenJob & { limitSeconds: number }): Promise<TrialResult>;
  stopTrial(): Promise<void>;
  /** Of a submission of one job, once that has ended or is held. */
  poolTrialResult(request: { submission: number; submitter: Submitter }): Promise<TrialResult>;
}

export interface TrialEvents {
  /** The end of all that the program on this computer has printed so far. */
  trialOutput: string;
}

const submitter = v.object({
  opSys: v.string(),
  arch: v.string(),
  owner: v.string(),
  version: v.string(),
  config: v.record(v.string(), v.string()),
});
const chosenJob = { file: v.string(), text: v.string(), index: count, submitter };

export const trialPayloads: Payloads<TrialCalls> = {
  viewJob: v.object(chosenJob),
  leftOutResults: v.omit(v.object(chosenJob), ['index']),
  tryHere: v.object({ ...chosenJob, limitSeconds: v.pipe(count, v.maxValue(86_400)) }),
  stopTrial: v.undefined(),
  poolTrialResult: v.object({ submission: count, submitter }),
};
