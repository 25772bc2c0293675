// A study's results table, as the window is told of it: never all its rows at once.
import * as v from 'valibot';
import { caseStates, type CaseState, type Run } from '../standing.ts';
import type { ValueRule } from '../values/value.ts';

export const stateWords: Record<CaseState, string> = {
  'not-run': 'Not run',
  idle: 'Waiting',
  running: 'Running',
  held: 'Held',
  failed: 'Failed',
  succeeded: 'Succeeded',
  'out-of-date': 'Out of date',
};

export interface TableColumn {
  /** `case`, `state`, `note`, `parameter NAME` or `value NAME`. */
  id: string;
  kind: 'case' | 'state' | 'parameter' | 'value' | 'note';
  /** Its heading, which no other column has in any letter case. */
  name: string;
  isNumeric: boolean;
  /** How many different cells it has. */
  distinct: number;
  /** Of its longest cell as shown. */
  letters: number;
}

export interface TableCell {
  /** As shown: a value is rounded. Empty where there is none. */
  text: string;
  /** Every digit, where `text` has fewer. */
  exact?: string;
  /** Blanks to follow a number, which line its point up with the others. */
  padding?: string;
  /** Why a value is empty. */
  why?: string;
}

export interface TableRow {
  /** It stays with the case when rows are added, moved or mended. */
  id: number;
  name: string;
  state: CaseState;
  run: Run | null;
  folder: string;
  /** By their columns' ids, so that none can stand under another's heading while the columns change. */
  cells: Record<string, TableCell>;
}

/** Which rows are shown, and in what order. */
export const tableViewSchema = v.object({
  /** Words and comparisons. */
  filter: v.optional(v.string()),
  state: v.optional(v.picklist(caseStates)),
  /** By a column's `id`. */
  sort: v.optional(v.object({ column: v.string(), descending: v.boolean() })),
});
export type TableView = v.InferOutput<typeof tableViewSchema>;

export interface TableSummary {
  /** It changes whenever anything in the table does. */
  version: number;
  /** The first names the cases. */
  columns: TableColumn[];
  rules: ValueRule[];
  cases: number;
  counts: Record<CaseState, number>;
  /** Those that have a case's latest run, newest first. */
  submissions: number[];
  /** As in `StudyStanding`. */
  problem?: string;
  /** Values are still being read, so ask again. */
  isReading: boolean;
}

/** What a view leaves of the table. */
export interface Shown {
  rows: number;
  /** Why the filter's text can't be read. It then hides nothing. */
  problem?: string;
}
