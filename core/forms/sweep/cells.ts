// The cells of a workbook, a CSV file or a paste, before anything has been made of them.
import { sweepLimits } from './table.ts';

export interface SourceRow {
  /** From 1, as Excel or an editor numbers it. */
  number: number;
  cells: string[];
  isHidden?: boolean;
}

/** Rows are given by their numbers and columns by their places, ends included. */
export interface Merge {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

export interface Cells {
  /** Only those that hold something, so that the empty part of a sheet costs nothing. */
  rows: SourceRow[];
  /** Of text: its rows and its widest row's cells, the empty ones included. */
  size?: { rows: number; columns: number };
  /** Of text: what split it. */
  separator?: string;
  hiddenColumns?: number[];
  /** The columns in which a workbook holds real numbers, whose point is sure to be a decimal one. */
  numberColumns?: number[];
  merges?: Merge[];
  notes?: string[];
}

/** Room for titles and totals. A source is not read further than is needed to refuse it. */
export const MOST_ROWS_READ = sweepLimits.rows + 1000;

export const filledIn = ({ cells }: SourceRow): string[] => cells.map((cell) => cell.trim()).filter(Boolean);

export const shortCell = (text: string): string => text.replace(/(?<=^.{36}).+/s, '…');
export const wordsOf = (row: SourceRow): string => shortCell(filledIn(row).join(', '));
export const rowName = ({ number }: SourceRow): string => `Row ${number.toLocaleString('en')}`;

/** "Row 4", or "Row 4 and 2 more", with the form of the verb that goes with it. */
export function rowsThat(rows: readonly SourceRow[], one: string, many: string): string {
  const first = `${rowName(rows[0]!)}, “${wordsOf(rows[0]!)}”,`;
  return rows.length === 1 ? `${first} ${one}` : `${first} and ${(rows.length - 1).toLocaleString('en')} more ${many}`;
}
