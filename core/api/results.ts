import * as v from 'valibot';
import { count, type Payloads } from './payloads.ts';

/**
 * Why a result did not come home: it is over the size limit, fits no pattern, would pass through a link in the user's
 * folder, or is itself a link or a device, which can't be fetched.
 */
export type LeftReason = 'large' | 'unmatched' | 'outside' | 'link';

export interface LeftResult {
  id: number;
  /** The label of its job. */
  job: string;
  /** Its path in the job's working folder. */
  name: string;
  bytes: number;
  reason: LeftReason;
}

export interface LeftTally {
  files: number;
  bytes: number;
  /** Counted apart from the files. */
  links: number;
}

export interface LeftChoice {
  submission: number;
  /** All of them, when absent. */
  ids?: number[];
}

export interface ResultCalls {
  countLeftResults(submission: number): Promise<LeftTally>;
  listLeftResults(page: { submission: number; offset: number; limit: number }): Promise<LeftResult[]>;
  fetchLeftResults(choice: LeftChoice): Promise<void>;
  /** Deletes them from the access point, for good. */
  discardLeftResults(choice: LeftChoice): Promise<void>;
}

const choice = v.object({ submission: count, ids: v.optional(v.array(count)) });

export const resultPayloads: Payloads<ResultCalls> = {
  countLeftResults: count,
  listLeftResults: v.object({ submission: count, offset: count, limit: count }),
  fetchLeftResults: choice,
  discardLeftResults: choice,
};
