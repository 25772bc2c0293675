import * as v from 'valibot';
import { count } from '../amounts.ts';
import type { LeftResult, LeftTally, ResultFile, Whereabouts } from '../study/result-files.ts';
import { takes, type Calls } from './call.ts';

const choice = v.object({
  submission: count,
  /** All of them, when absent. */
  ids: v.optional(v.array(count)),
});
export type LeftChoice = v.InferOutput<typeof choice>;

export const resultApi = {
  /** Of one job, or of all. */
  listResultFiles: takes(v.object({ submission: count, proc: v.optional(count) })).gives<ResultFile[]>(),
  whereabouts: takes(count).gives<Whereabouts>(),
  /** Says where the submission's missing folder is now. The whole history follows it there. */
  relocateFolder: takes(v.object({ submission: count, to: v.string() })).gives(),
  countLeftResults: takes(count).gives<LeftTally>(),
  listLeftResults: takes(v.object({ submission: count, offset: count, limit: count })).gives<LeftResult[]>(),
  fetchLeftResults: takes(choice).gives(),
  /** Deletes them from the access point, for good. */
  discardLeftResults: takes(choice).gives(),
};
export type ResultCalls = Calls<typeof resultApi>;
