import * as v from 'valibot';
import { count } from '../amounts.ts';
import type { CaseState, Run } from '../study/standing.ts';
import type { JobState } from '../study/submission.ts';
import type { Spot } from '../study/values/scanner.ts';
import { decimalMarks, picks, type Reading } from '../study/values/value.ts';
import type { Way } from '../study/values/write-search.ts';
import { takes, type Calls } from './call.ts';

const run = v.object({ submission: count, proc: count });

/** A run's file, as a value's FILE names it. `liveText` stands for one that the job is still writing. */
const source = v.object({ run, name: v.string(), liveText: v.optional(v.string()) });
export type ResultSource = v.InferOutput<typeof source>;

const spot = v.object({ page: count, at: count });
const target = v.object({ ...spot.entries, text: v.string() });

const rule = v.object({
  name: v.string(),
  pick: v.picklist(picks),
  pattern: v.string(),
  after: v.optional(v.string()),
  under: v.optional(v.string()),
  decimal: v.optional(v.picklist(decimalMarks)),
  file: v.string(),
});

export interface CaseRun extends Run {
  label: string;
  state: JobState | CaseState;
}

export interface ResultPage {
  text: string;
  /** From 0. */
  page: number;
  pages: number;
  firstLine: number;
}

export interface Proposal {
  /** The likeliest first. */
  ways: Way[];
  name: string;
  /** With macros, where each run has a file of another name. */
  file: string;
}

export interface Preview {
  cases: number;
  found: number;
  /** Some of the cases, with those that lack the value first. */
  rows: (CaseRun & { reading: Reading })[];
}

export const valueApi = {
  /** Some of a study's runs that have ended, and the names of its columns. */
  runsToPickFrom: takes(v.object({ file: v.string(), run: v.optional(run) })).gives<{
    runs: CaseRun[];
    columns: string[];
  }>(),
  /** The names of a run's files, `output` and `error` among them, the likeliest to hold results first. */
  filesToPickFrom: takes(run).gives<{ name: string; usualName: string; bytes: number }[]>(),
  /** A page beyond the last gives the last. */
  resultPage: takes(v.object({ source, page: count })).gives<ResultPage>(),
  findInResult: takes(
    v.object({ source, words: v.pipe(v.string(), v.nonEmpty()), start: spot, isBackwards: v.boolean() }),
  ).gives<Spot | null>(),
  proposeValue: takes(v.object({ source, target })).gives<Proposal>(),
  /** What a rule gives in this very file, from where, and whether that is `target`. */
  tryValue: takes(v.object({ source, rule, target: v.optional(target) })).gives<{
    reading: Reading;
    spot?: Spot;
    isTarget: boolean;
  }>(),
  /** What a rule gives in each case of a study. Nothing is kept. */
  previewValue: takes(v.object({ file: v.string(), rule })).gives<Preview>(),
};
export type ValueCalls = Calls<typeof valueApi>;

export const isSameRun = (a: Run, b?: Run | null): boolean => a.submission === b?.submission && a.proc === b.proc;
