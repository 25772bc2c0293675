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

/** Writes a block of cells from that place on, and grows the table to hold it. */
export function withCells(table: Table, at: Place, block: readonly string[][], taken: readonly string[]): Table {
  refuseOversize(at.row + block.length, 0);
  const width = block.reduce((widest, cells) => Math.max(widest, cells.length), 0);
  const grown = withColumns(table, at.column + width, taken);
  const blank = grown.columns.map(() => '');
  const rows = Array.from({ length: Math.max(grown.rows.length, at.row + block.length) }, (_, index) => {
    const cells = block[index - at.row]?.map((cell) => cell.replace(/\r?\n/g, ' '));
    const row = grown.rows[index] ?? blank;
    return cells ? row.toSpliced(at.column, cells.length, ...cells) : row;
  });
  refuseUnspellable({ columns: grown.columns, rows });
  return { columns: grown.columns, rows };
}
