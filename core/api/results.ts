import * as v from 'valibot';
import { count } from '../amounts.ts';
import type { LeftResult, LeftTally, ResultFile, Whereabouts } from '../study/result-files.ts';
import type { Payloads } from './payloads.ts';

const choice = v.object({
  submission: count,
  /** All of them, when absent. */
  ids: v.optional(v.array(count)),
});
export type LeftChoice = v.InferOutput<typeof choice>;

export interface ResultCalls {
  /** Of one job, or of all. */
  listResultFiles(run: { submission: number; proc?: number }): Promise<ResultFile[]>;
  whereabouts(submission: number): Promise<Whereabouts>;
  /** Says where the submission's missing folder is now. The whole history follows it there. */
  relocateFolder(move: { submission: number; to: string }): Promise<void>;
  countLeftResults(submission: number): Promise<LeftTally>;
  listLeftResults(page: { submission: number; offset: number; limit: number }): Promise<LeftResult[]>;
  fetchLeftResults(choice: LeftChoice): Promise<void>;
  /** Deletes them from the access point, for good. */
  discardLeftResults(choice: LeftChoice): Promise<void>;
}

export const resultPayloads: Payloads<ResultCalls> = {
  listResultFiles: v.object({ submission: count, proc: v.optional(count) }),
  whereabouts: count,
  relocateFolder: v.object({ submission: count, to: v.string() }),
  countLeftResults: count,
  listLeftResults: v.object({ submission: count, offset: count, limit: count }),
  fetchLeftResults: choice,
  discardLeftResults: choice,
};
