// Rows that replace a table's keep what the job knows them by: their cases' names, and the columns that a deck uses.
import { earlierRows, placeOf, withNamesBack } from './case-names.ts';
import type { Interview } from './interview.ts';
import { namesColumn } from './names.ts';
import { withoutColumn, type Table } from './table.ts';

/** Comments that say where the rows came from. */
export const ROWS_SOURCE = 'perch-rows';
export const ROWS_SAMPLE = 'perch-sample';
export type RowNotes = Partial<Record<typeof ROWS_SOURCE | typeof ROWS_SAMPLE, string>>;

/** No file on Windows has a bar in its name. */
export const sourceText = (path: string, sheet?: string): string => (sheet ? `${path} | ${sheet}` : path);

export function readSource(text: string | undefined): { path: string; sheet?: string } | undefined {
  const [path, ...sheet] = text?.split(' | ') ?? [];
  return path ? { path, sheet: sheet.join(' | ') || undefined } : undefined;
}

/** `added` is the old table's column of names, if Perch added it. `used` are the columns that a deck takes. */
export function refilled(
  old: Table,
  fresh: Table,
  added: string | undefined,
  used: readonly string[],
  interview: Interview,
): Table {
  let table = fresh;
  const kept: string[] = [];
  for (const name of used.filter((each) => each !== added && placeOf(old, each) >= 0 && placeOf(fresh, each) < 0)) {
    const others = table.columns.filter((each) => placeOf(old, each) < 0);
    const options = {
      keep: 'Keep the column',
      ...Object.fromEntries(others.map((each) => [`from ${each}`, `Use ${each}`])),
      drop: 'Stop varying it',
    };
    const alike = others.find((each) => namesColumn(each, name));
    const preset = alike ? `from ${alike}` : others.length === 0 ? 'keep' : undefined;
    const answer = interview.ask<string>(
      `used ${name}`,
      `The deck uses ${name}, which these rows lack.`,
      options,
      preset,
    );
    if (answer === 'keep') kept.push(name);
    else table = { ...table, columns: table.columns.map((each) => (answer === `from ${each}` ? name : each)) };
  }
  const hasNames = added !== undefined && placeOf(table, added) < 0;
  if (!hasNames && kept.length === 0) return table;

  const names = old.rows.map((row, index) => (added ? row[0]! : `Row ${index + 1}`));
  const earlier = earlierRows(added ? withoutColumn(old, 0) : old, table, names, interview);
  for (const name of kept) {
    const cells = old.rows.map((row) => row[placeOf(old, name)]!);
    const forNew = new Set(cells).size === 1 ? cells[0]! : '';
    const rows = table.rows.map((row, index) => [...row, cells[earlier[index] ?? -1] ?? forNew]);
    table = { columns: [...table.columns, name], rows };
  }
  const carried = earlier.map((index) => names[index ?? -1]);
  return hasNames && carried.some(Boolean) ? withNamesBack(table, added, carried) : table;
}
