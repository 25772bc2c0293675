import * as v from 'valibot';
import { count } from '../amounts.ts';
import type { Due } from '../study/provenance/due.ts';
import type { Submission } from '../study/submission.ts';
import { durationInWords, sizeInWords } from '../words.ts';
import { takes, type Calls } from './call.ts';
import { whichJobs } from './reruns.ts';

const token = v.pipe(v.string(), v.uuid());
const flag = v.optional(v.boolean());

const submitSchema = v.object({
  /** Made by the caller once per intent, so that a double click submits once. */
  token,
  file: v.string(),
  text: v.string(),
  connection: v.string(),
  /** Submit in spite of errors from the checks. */
  force: flag,
  /** The user has agreed that the commands in the file (`include command`, `from cmd |`) may run. */
  allowCommands: flag,
  /** Sends only the jobs at these places in the file, from 0. Each keeps its own `$(Process)`. */
  jobs: v.optional(v.pipe(v.array(count), v.minLength(1))),
  /** Send earlier runs' outputs along with the inputs. */
  continueFromResults: flag,
});
export type SubmitRequest = v.InferOutput<typeof submitSchema>;

const runCasesSchema = v.object({
  ...v.omit(submitSchema, ['jobs', 'connection']).entries,
  /** Without it, the one that the study last used. */
  connection: v.optional(v.string()),
  /** Runs these, by `CaseStanding.key`, however they stand. Otherwise all that are new, failed or out of date. */
  cases: v.optional(v.union([v.literal('all'), v.pipe(v.array(v.string()), v.minLength(1))])),
});
export type RunCasesRequest = v.InferOutput<typeof runCasesSchema>;

/** How the study stood, and the submission, unless there was nothing to send. */
export interface CasesRun {
  due?: Due;
  submission?: Submission;
}

const resubmitSchema = v.object({
  token,
  submission: count,
  /** Send earlier runs' outputs along with the inputs. */
  continueFromResults: flag,
  /** Only these jobs, by `proc`, each with the row that it had. Those that are held are then removed. */
  only: whichJobs,
  /** With `only`, takes each job's row from the same place in today's item file or folder. */
  freshRows: flag,
  /** Without `only`, takes the rows that it had, instead of reading them again. */
  keepsRows: flag,
  /** An edited text to send instead. */
  text: v.optional(v.string()),
  /** Another saved connection to send it over. */
  connection: v.optional(v.string()),
});
export type ResubmitRequest = v.InferOutput<typeof resubmitSchema>;

export const submissionApi = {
  /** Rejects where nothing could be planned. A later failure gives a submission that is `not-sent` or `unknown`. */
  submit: takes(submitSchema).gives<Submission>(),
  /** As `submit`, for some of a study's cases. One that is waiting or running as it is today is left alone. */
  runCases: takes(runCasesSchema).gives<CasesRun>(),
  /** For one that was not sent this is Retry, which keeps its number. */
  resubmit: takes(resubmitSchema).gives<Submission>(),
  /** Logs in if need be, and brings it and its reruns up to date. */
  catchUp: takes(count).gives(),
  /** Stops following one that can't be followed. It leaves the pool alone. */
  forget: takes(count).gives<Submission>(),
  /** Going up, a new submission becomes `not-sent`, and held jobs stay held. Coming down, its results wait until `resumeFetching`. */
  cancelTransfer: takes(v.object({ submission: count, direction: v.picklist(['up', 'down']) })).gives(),
  resumeFetching: takes(count).gives(),
};
export type SubmissionCalls = Calls<typeof submissionApi>;

export interface SubmissionEvents {
  submissionChanged: Submission;
  /** The submission whose transfer was cancelled or cut, and so will never reach its end. */
  transferStopped: number;
  /** Before anything is sent: the results of earlier runs that are left out of the folders that `file` sends. */
  resultsLeftOut: { file: string; names: string[] };
  /** Before anything is sent: a warning that the window has shown among its checks, and the command has not. */
  sendingWarning: string;
  transferProgress: {
    submission: number;
    direction: 'up' | 'down';
    bytesDone: number;
    bytes: number;
    bytesPerSecond?: number;
  };
}

/** Such as "Sending 1.2 GB of 3 GB · 11 MB/s · about 3 min left". */
export function transferInWords(progress: SubmissionEvents['transferProgress']): string {
  const { direction, bytesDone, bytes, bytesPerSecond } = progress;
  const amount = `${direction === 'up' ? 'Sending' : 'Fetching'} ${sizeInWords(bytesDone)} of ${sizeInWords(bytes)}`;
  if (!bytesPerSecond || bytesDone >= bytes) return amount;
  const seconds = (bytes - bytesDone) / bytesPerSecond;
  // In coarse steps, so that the figure holds still.
  const step = seconds > 90 ? 60 : 5;
  const left = durationInWords(Math.ceil(seconds / step) * step);
  return `${amount} · ${sizeInWords(Math.round(bytesPerSecond))}/s · about ${left} left`;
}
