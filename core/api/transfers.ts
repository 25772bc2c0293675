import * as v from 'valibot';
import { durationInWords, sizeInWords } from '../words.ts';
import type { Payloads } from './payloads.ts';
import type { SubmissionEvents } from './submissions.ts';

export interface TransferCalls {
  /** Going up, a new submission becomes `not-sent`, and held jobs stay held. Coming down, its results wait until `resumeFetching`. */
  cancelTransfer(transfer: { submission: number; direction: 'up' | 'down' }): Promise<void>;
  resumeFetching(submission: number): Promise<void>;
}

export interface TransferEvents {
  /** The submission whose transfer was cancelled or cut, and so will never reach its end. */
  transferStopped: number;
}

const submission = v.pipe(v.number(), v.integer());

export const transferPayloads: Payloads<TransferCalls> = {
  cancelTransfer: v.object({ submission, direction: v.picklist(['up', 'down']) }),
  resumeFetching: submission,
};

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
