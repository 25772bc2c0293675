// How new rows join the table that is there.
import { listInWords } from '../../words.ts';
import type { Interview } from './interview.ts';
import { columnNames, isUnnamed, namesColumn } from './names.ts';
import { combinations } from './ranges.ts';
import { isFilled, refuseOversize, type CellPlace, type Table } from './table.ts';

export type Way = 'replace' | 'append' | 'combine';

export type Target = {
  table: Table;
  /** The macros that the file sets itself. */
  taken: readonly string[];
} & ({ way: Way; at?: undefined } | { way: 'paste'; at: CellPlace });

export const isOverRows = ({ table, at }: Target): boolean => at !== undefined && at.row < table.rows.length;

/** For each of the new columns, the one of the table that it goes in: by its name, or else by its place. */
function matchColumns(names: readonly string[], target: Target, interview: Interview): (number | undefined)[] {
  const { table, at } = target;
  const left = at?.column ?? 0;
  const byName = names.map((name) =>
    isUnnamed(name) ? -1 : table.columns.findIndex((column) => namesColumn(name, column)),
  );
  const moved = names.filter((_, index) => byName[index]! >= 0 && byName[index] !== left + index);
  if (moved.length > 0) interview.say(`Matched by name, not by place: ${listInWords(moved)}.`);
  return names.map((name, index) => {
    if (byName[index]! >= 0 && byName.indexOf(byName[index]!) === index) return byName[index];
    const column = table.columns[left + index];
    if (column === undefined || byName.includes(left + index)) return undefined;
    if (isUnnamed(name) || isUnnamed(column) || table.rows.length === 0) return left + index;
    const options = { place: `Put in ${column}`, add: 'Add a column' };
    const answer = interview.ask(`column ${name}`, `The table has no column named ${name}.`, options);
    return answer === 'place' ? left + index : undefined;
  });
}

function joined(block: Table, target: Target, interview: Interview): Table {
  const { table, taken, at } = target;
  const matched = matchColumns(block.columns, target, interview);
  const unmatched = block.columns.filter((_, index) => matched[index] === undefined);
  const fresh = unmatched.map((name, index) => (isUnnamed(name) ? `column${table.columns.length + index + 1}` : name));
  const columns = [...table.columns, ...columnNames(fresh, [...taken, ...table.columns])];
  let next = table.columns.length;
  const places = matched.map((place) => place ?? next++);
  // Who pastes sees where the cells land, and may well fill one column at a time.
  const lacking = at ? [] : table.columns.filter((_, place) => !places.includes(place));
  if (lacking.length > 0) interview.say(`The new rows have nothing for ${listInWords(lacking)}.`);
  if (!at && fresh.length > 0) interview.say(`The table gains ${listInWords(columns.slice(table.columns.length))}.`);

  const old = at ? table.rows : table.rows.filter(isFilled);
  const top = at?.row ?? old.length;
  const length = Math.max(old.length, top + block.rows.length);
  refuseOversize(length, columns.length);
  const rows = Array.from({ length }, (_, index) => {
    const row = columns.map((_, place) => old[index]?.[place] ?? '');
    block.rows[index - top]?.forEach((cell, column) => (row[places[column]!] = cell));
    return row;
  });
  return { columns, rows };
}

/** The whole table, once the new rows are in it. */
export function placeRows(block: Table, target: Target, interview: Interview): Table {
  const { table, taken, way } = target;
  if (way === 'append' || way === 'paste') return joined(block, target, interview);
  if (way === 'combine') {
    const columns = columnNames(block.columns, [...taken, ...table.columns]);
    return combinations([
      { ...table, rows: table.rows.filter(isFilled) },
      { columns, rows: block.rows },
    ]);
  }
  // Rows without names take those that the job already uses.
  const spare = table.columns.length - block.columns.length;
  const keepsNames = block.columns.every(isUnnamed) && (spare === 0 || (spare > 0 && !table.rows.some(isFilled)));
  return keepsNames
    ? joined(block, { ...target, table: { ...table, rows: [] } }, interview)
    : { columns: block.columns, rows: block.rows };
}
