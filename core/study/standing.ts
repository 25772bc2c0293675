// How each case of a study stands: today's row, and the latest run of it in any submission.

export const caseStates = ['not-run', 'idle', 'running', 'held', 'failed', 'succeeded', 'out-of-date'] as const;
export type CaseState = (typeof caseStates)[number];

/** One job of one submission. */
export interface Run {
  submission: number;
  proc: number;
}

/** One way in which a case differs from what a run of it was made from. */
export interface Change {
  kind: 'row' | 'deck' | 'input' | 'program' | 'command';
  /** Such as "load changed from 100 to 120", or "mesh.dat changed". */
  words: string;
}

export interface CaseStanding {
  /** Its place in today's file, from 0. */
  index: number;
  /** Unique in the study, and the same wherever its row is moved. */
  key: string;
  /** Its row in words, or else its folder or number. */
  label: string;
  /** The shortest that tells it from the others, such as "LC08". */
  name: string;
  /** Today's, by the study's `columns`. */
  cells: string[];
  /** Local and absolute. It may not exist yet. */
  folder: string;
  /** One that has succeeded is `running` until its results are home. */
  state: CaseState;
  run: Run | null;
  /** Since `run`. With any, its results are not those of `cells`, whatever its state. */
  changes: Change[];
}

export interface StudyStanding {
  /** Today's text of the submit file. */
  text: string;
  columns: string[];
  cases: CaseStanding[];
  /** Why the cases may not be today's. If the file can't be read, they and the text are those last submitted. */
  problem?: string;
}
