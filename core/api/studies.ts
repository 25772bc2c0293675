import * as v from 'valibot';
import { count } from '../amounts.ts';
import type { Study } from '../study/study.ts';
import type { Submission } from '../study/submission.ts';
import { takes, type Calls } from './call.ts';

/** A study, by its submit file, or one submission, by its number. */
const entry = v.union([v.string(), count]);
export type Entry = v.InferOutput<typeof entry>;

export const LONGEST_NAME = 120;
export const LONGEST_NOTE = 4000;

/** What is left out stays as it is. An empty name or note takes it away. */
const labelSchema = v.object({
  name: v.optional(v.string()),
  note: v.optional(v.string()),
  isArchived: v.optional(v.boolean()),
});
export type Label = v.InferOutput<typeof labelSchema>;

/** A search finds what is archived too. */
const filter = { search: v.string(), withArchived: v.boolean() };

export interface StudyPage {
  total: number;
  rows: Study[];
  /** How many studies and single submissions of the whole history are archived. */
  archived: number;
}

export interface Deletion {
  submissions: number;
  /** The cases whose latest runs go, and that therefore count as not run. */
  cases: number;
}

export const studyApi = {
  /** The last submitted first. */
  listStudies: takes(v.object({ ...filter, limit: count })).gives<StudyPage>(),
  /** Undefined where the history has none. */
  studyOf: takes(entry).gives<Study | undefined>(),
  /** Their numbers, newest first. */
  submissionsOfStudy: takes(v.object({ ...filter, file: v.string() })).gives<number[]>(),
  /** Without those that have been deleted. */
  describeSubmissions: takes(v.array(count)).gives<Submission[]>(),
  labelEntry: takes(v.object({ entry, label: labelSchema })).gives(),
  /** What `deleteEntry` would take away. It refuses as that does. */
  weighDeletion: takes(entry).gives<Deletion>(),
  /** It touches no file, and refuses while jobs are in the pool or results wait on the access point. */
  deleteEntry: takes(entry).gives<Deletion>(),
};
export type StudyCalls = Calls<typeof studyApi>;
