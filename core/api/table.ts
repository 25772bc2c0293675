import * as v from 'valibot';
import { count } from '../amounts.ts';
import { tableViewSchema, type Shown, type TableRow, type TableSummary } from '../study/table/table.ts';
import type { PlotCells } from '../study/plot/points.ts';
import { takes, type Calls } from './call.ts';

const file = v.string();
const viewed = { file, view: tableViewSchema };
const span = { ...viewed, offset: count, limit: count };
const ids = v.array(count);
const separator = v.picklist([',', ';']);

export const viewedTable = v.object(viewed);

export interface TableExport {
  path: string;
  rows: number;
  cases: number;
}

/** All but the first and the exports answer from the table as it was last read. */
export const tableApi = {
  /** Reads the submit file, its inputs and its results afresh. `text` is that of a tab with unsaved changes. */
  readTable: takes(v.object({ file, text: v.optional(v.string()) })).gives<TableSummary>(),
  countTableRows: takes(viewedTable).gives<Shown>(),
  tableRows: takes(v.object(span)).gives<TableRow[]>(),
  tableRowIds: takes(v.object(span)).gives<number[]>(),
  /** Minus one where the view hides it, or the case has gone. */
  placeOfRow: takes(v.object({ ...viewed, id: count })).gives<number>(),
  /** Those of these rows that the view shows: how many, and the first two. */
  chosenRows: takes(v.object({ ...viewed, ids })).gives<{ count: number; first: TableRow[] }>(),
  /** Their cases' keys. */
  chosenCases: takes(v.object({ ...viewed, ids })).gives<string[]>(),
  /** These columns of every row that the view shows, in the file's order. */
  tablePoints: takes(v.object({ ...viewed, columns: v.array(v.string()) })).gives<PlotCells>(),
  /** Rows under their headings, to paste into a spreadsheet whose lists take `separator`. */
  tableText: takes(v.object({ ...viewed, ids, separator })).gives<string>(),
  /** Without a path, it goes in the data folder, since a job may send all that is beside its file. */
  exportTable: takes(
    v.object({
      ...viewed,
      path: v.optional(v.string()),
      format: v.picklist(['xlsx', 'csv']),
      separator: v.optional(separator),
    }),
  ).gives<TableExport>(),
};
export type TableCalls = Calls<typeof tableApi>;
