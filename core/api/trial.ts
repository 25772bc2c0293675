import * as v from 'valibot';
import type { Submitter } from '../submit/world.ts';
import { count, type Payloads } from './payloads.ts';

/** One job of a submit file, which need not be saved. */
export interface ChosenJob {
  file: string;
  text: string;
  /** Its place in the file, from 0. */
  index: number;
  submitter: Submitter;
}

/** Something in a job's working folder. Its path is from there, with forward slashes. */
export interface FolderEntry {
  path: string;
  kind: 'file' | 'folder';
  bytes: number;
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

export interface MissingInput {
  name: string;
  /** What to add to transfer_input_files. */
  entry: string;
}

export interface Usage {
  memoryMb: number | null;
  diskKb: number | null;
}

export interface TrialResult extends Usage {
  ending: 'succeeded' | 'failed' | 'stopped' | 'out-of-time' | 'held';
  exitCode: number | null;
  /** The signal that ended it, or why it is held. */
  reason: string | null;
  seconds: number | null;
  /** Its last lines. Null where the job keeps none. */
  stderr: string | null;
  made: FolderEntry[];
  missing: MissingInput[];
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
