import { PerchError } from '../../errors.ts';
import { plural } from '../../words.ts';
import { columnNames } from './names.ts';

/** A run for each row. Cells are plain text, exactly as the job should get them. */
export interface Table {
  columns: string[];
  rows: string[][];
}

/** docs/sweeps.md states these. */
export const sweepLimits = { rows: 200_000, columns: 100, inlineRows: 200, workbookBytes: 20 * 1024 * 1024 } as const;

export function refuseOversize(rows: number, columns: number): void {
  const most =
    rows > sweepLimits.rows
      ? plural(sweepLimits.rows, 'row')
      : columns > sweepLimits.columns && plural(sweepLimits.columns, 'column');
  if (most) throw new PerchError('sweep-limit', `A table holds up to ${most}, and this has more. Split it into parts.`);
}

/** HTCondor has no spelling for these: it fills in `$$(`, and reads again each `$` that it makes. */
const unspellable = /\$\$\w*\(|\$\(dollar\)|\$\w*\([^)]*\$|\$\w+\([^)]*$|(?![\t\x80-\x9F])\p{Cc}/iu;

export function refuseUnspellable({ columns, rows }: Table): void {
  rows.forEach((row, index) => {
    const column = row.findIndex((cell) => unspellable.test(cell));
    if (column < 0) return;
    const found = unspellable.exec(row[column]!)![0];
    const what = found.startsWith('$') ? `“${found.slice(0, 30)}”` : 'a control character';
    throw new PerchError(
      'sweep-cell',
      `Row ${index + 1} of ${columns[column]} has ${what}, which HTCondor cannot pass on unchanged. Change it, or put that text in an input file.`,
    );
  });
}

export const isFilled = (row: readonly string[]): boolean => row.some((cell) => cell.trim());

export interface CellPlace {
  row: number;
  column: number;
}

export function withColumns(table: Table, count: number, taken: readonly string[]): Table {
  refuseOversize(0, count);
  const more = Array.from(
    { length: count - table.columns.length },
    (_, index) => `column${table.columns.length + index + 1}`,
  );
  if (more.length === 0) return table;
  return {
    columns: [...table.columns, ...columnNames(more, [...taken, ...table.columns])],
    rows: table.rows.map((row) => [...row, ...more.map(() => '')]),
  };
}

export function withoutColumn({ columns, rows }: Table, column: number): Table {
  return { columns: columns.toSpliced(column, 1), rows: rows.map((row) => row.toSpliced(column, 1)) };
}

const blankRow = ({ columns }: Table): string[] => columns.map(() => '');

/** The row after the last is a new one. */
export function withCell(table: Table, { row, column }: CellPlace, cell: string): Table {
  refuseOversize(row + 1, 0);
  const rows = table.rows.toSpliced(row, 1, (table.rows[row] ?? blankRow(table)).with(column, cell));
  refuseUnspellable({ ...table, rows });
  return { ...table, rows };
}

export function withRowAt(table: Table, row: number): Table {
  return { ...table, rows: table.rows.toSpliced(row, 0, blankRow(table)) };
}

export function withoutRows(table: Table, first: number, last: number): Table {
  return { ...table, rows: table.rows.toSpliced(first, last - first + 1) };
}
