import * as v from 'valibot';
import type { Payloads } from './payloads.ts';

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
