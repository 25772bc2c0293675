import * as v from 'valibot';
import { count } from '../amounts.ts';
import type { Comparison, FileDifference, RunFacts } from '../study/provenance/two-runs.ts';
import type { Identified, Origin } from '../study/origin.ts';
import type { Run } from '../study/standing.ts';
import type { JobState } from '../study/submission.ts';
import { takes, type Calls } from './call.ts';

const run = v.object({ submission: count, proc: count });

/** A file on disk, or only a name, which may start with some of its folders. */
const sought = v.union([v.object({ path: v.string() }), v.object({ name: v.string() })]);
export type Sought = v.InferOutput<typeof sought>;

export interface CaseRun extends Run {
  submittedAt: number;
  state: JobState;
}

export const runApi = {
  identifyFile: takes(v.string()).gives<Identified>(),
  countResultsNamed: takes(v.string()).gives<number>(),
  listOrigins: takes(v.object({ sought, offset: count, limit: count })).gives<Origin[]>(),
  runFacts: takes(run).gives<RunFacts>(),
  /** Every run of its case, newest first. */
  runsOfCase: takes(run).gives<CaseRun[]>(),
  compareRuns: takes(v.tuple([run, run])).gives<Comparison>(),
  /** `names` are those of a `FilePair`. */
  compareFiles: takes(
    v.object({ runs: v.tuple([run, run]), names: v.tuple([v.nullish(v.string()), v.nullish(v.string())]) }),
  ).gives<FileDifference>(),
};
export type RunCalls = Calls<typeof runApi>;
