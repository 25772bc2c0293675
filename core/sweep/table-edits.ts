import { columnNames } from './names.ts';
import { refuseOversize, refuseUnspellable, type Table } from './table.ts';

export interface Place {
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
export function withCell(table: Table, { row, column }: Place, cell: string): Table {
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
