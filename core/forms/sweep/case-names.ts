// The column that names each row's folder. A case is known by that name, so it must stay with its row.
import { isWindowsName } from '../../submit/paths.ts';
import { folded, sameName } from '../../text.ts';
import { listInWords, plural } from '../../words.ts';
import type { Interview } from './interview.ts';
import { isFilled, withoutColumn, type Table } from './table.ts';
import { looksNumeric } from './written-numbers.ts';

/** Windows allows more, but a comma or a dollar sign means something to HTCondor. */
const isFolderName = (name: string): boolean =>
  /^[\p{L}\d_+-](?:[\p{L}\p{M}\d _.+()=#°-]{0,58}[\p{L}\p{M}\d_+)°-])?$/u.test(name) && isWindowsName(name);

export const areFolderNames = (names: readonly string[]): boolean =>
  names.every(isFolderName) && new Set(names.map(folded)).size === names.length;

export const placeOf = ({ columns }: Table, name: string): number => columns.findIndex((each) => sameName(each, name));

export function cellsIn(table: Table, name: string): string[] {
  const place = placeOf(table, name);
  return place < 0 ? [] : table.rows.filter(isFilled).map((row) => row[place]!);
}

/** Perch may fill in and mend the names in a column of this name. */
export const isCaseColumn = (name: string): boolean => /^case\d*$/i.test(name);

/** A column that names its rows. A quantity does not, since mending it would make the row another case. */
export function namingColumn(table: Table): string | undefined {
  const isLabel = (name: string): boolean => /(?:^|_)(?:(?:load)?case\d*|name|id|label|run|lc)(?:_|$)/i.test(name);
  const isQuantity = (cell: string): boolean => looksNumeric(cell) || /^[+-]?\.?\d/.test(cell);
  const names = (name: string): boolean => {
    const cells = cellsIn(table, name);
    // A new table's column is called `name`, whatever is typed in it.
    return areFolderNames(cells) && ((isLabel(name) && name !== 'name') || !cells.some(isQuantity));
  };
  return [...table.columns.filter(isLabel), ...table.columns.slice(0, 1)].find(names);
}

export function withFirstColumn({ columns, rows }: Table, name: string, cells: readonly (string | undefined)[]): Table {
  return { columns: [name, ...columns], rows: rows.map((row, index) => [cells[index] ?? '', ...row]) };
}

/** Puts the column of names back in front, where rows were placed without it. A name that came with a row wins. */
export function withNamesBack(table: Table, name: string, names: readonly (string | undefined)[]): Table {
  const place = placeOf(table, name);
  const cells = table.rows.map((row, index) => row[place] || (isFilled(row) ? names[index] : ''));
  return withFirstColumn(place < 0 ? table : withoutColumn(table, place), name, cells);
}

/**
 * Gives each row that lacks a usable name the next of the series. Of two rows with one name, the one that had it
 * `before` keeps it. `spent` are names that other rows have had.
 */
export function withNames(
  table: Table,
  name: string,
  before: Table | undefined,
  spent: readonly string[],
): { table: Table; last: string | undefined } {
  const place = placeOf(table, name);
  const unchanged = new Set(before?.rows.map((row) => row.join('\n')));
  const holders = new Map<string, number>();
  table.rows.forEach((row, index) => {
    const key = folded(row[place]!);
    const isFirst = !holders.has(key);
    if (!isFolderName(row[place]!) || (!isFirst && unchanged.has(table.rows[holders.get(key)!]!.join('\n')))) return;
    if (isFirst || unchanged.has(row.join('\n'))) holders.set(key, index);
  });

  const known = [...spent, ...(before ? cellsIn(before, name) : []), ...cellsIn(table, name)].filter(isFolderName);
  const taken = new Set(known.map(folded));
  const latest = cellsIn(table, name).findLast((each) => isFolderName(each) && /^\D*\d{1,9}$/.test(each));
  const [, stem = 'case', digits = '00'] = /^(\D*)(\d+)$/.exec(latest ?? '') ?? [];
  const numberIn = (each: string): number =>
    (sameName(each.slice(0, stem.length), stem) && Number(/^\d{1,9}$/.exec(each.slice(stem.length))?.[0])) || 0;
  let number = known.reduce((most, each) => Math.max(most, numberIn(each)), 0);
  const width = latest ? digits.length : Math.max(2, String(table.rows.length).length);
  const numbered = (): string => stem + String(number).padStart(width, '0');

  function fresh(written: string): string {
    const mended = written
      .trim()
      .replace(/[^\p{L}\p{M}\d_+-]+/gu, '_')
      .slice(0, 50);
    let given = mended;
    for (let copy = 2; mended && (!isFolderName(given) || taken.has(folded(given))); copy++)
      given = `${mended}-${copy}`;
    if (!mended) number++;
    given ||= numbered();
    taken.add(folded(given));
    return given;
  }

  const rows = table.rows.map((row, index) =>
    !isFilled(row) || holders.get(folded(row[place]!)) === index ? row : row.with(place, fresh(row[place]!)),
  );
  return { table: { ...table, rows }, last: number ? numbered() : undefined };
}

const MOST_PAIRS = 1_000_000;

/** For each of the new rows, the old one that it is a copy of, and then those that it looks like a mended copy of. */
function matchRows(old: string[][], rows: string[][]): { same: Map<number, number>; mended: Map<number, number> } {
  const spelled = (cell: string): string => (/^[+-]?[\d.]+(?:e[+-]?\d+)?$/i.test(cell) ? String(Number(cell)) : cell);
  const [was, now] = [old, rows].map((each) => each.map((row) => row.map(spelled))) as [string[][], string[][]];
  const waiting = Map.groupBy([...was.keys()].reverse(), (index) => was[index]!.join('\n'));
  const same = new Map<number, number>();
  now.forEach((row, index) => {
    const twin = waiting.get(row.join('\n'))?.pop();
    if (twin !== undefined) same.set(index, twin);
  });

  const mended = new Map<number, number>();
  const gone = [...waiting.values()].flat();
  const added = [...now.keys()].filter((index) => !same.has(index));
  if (gone.length * added.length > MOST_PAIRS) return { same, mended };
  // Standing under the same row as before tells apart rows that are equally alike.
  const likeness = (from: number, to: number): number =>
    was[from]!.filter((cell, place) => cell === now[to]![place]).length +
    ((to === 0 ? -1 : (same.get(to - 1) ?? to - 1)) === from - 1 ? 0.25 : 0);
  const best = (among: number[], score: (each: number) => number): number | undefined => {
    const scores = among.map(score);
    const top = scores.reduce((most, each) => Math.max(most, each), 0);
    return scores.indexOf(top) === scores.lastIndexOf(top) ? among[scores.indexOf(top)] : undefined;
  };
  for (const from of gone) {
    const to = best(added, (each) => likeness(from, each));
    if (to === undefined || Math.floor(likeness(from, to)) * 2 < was[from]!.length) continue;
    if (best(gone, (each) => likeness(each, to)) === from) mended.set(to, from);
  }
  return { same, mended };
}

/** For each row of a table that replaces another, the row that it was. `names` are those of the old rows. */
export function earlierRows(old: Table, table: Table, names: string[], interview: Interview): (number | undefined)[] {
  const shared = table.columns.filter((name) => placeOf(old, name) >= 0);
  if (shared.length === 0 || old.rows.length === 0) return [];
  const [was, now] = [old, table].map((each) => {
    const places = shared.map((name) => placeOf(each, name));
    return each.rows.map((row) => places.map((place) => row[place]!));
  });
  const { same, mended } = matchRows(was!, now!);
  const named = [...mended.values()].sort((a, b) => a - b).map((index) => names[index]!);
  const some = named.length > 4 ? [...named.slice(0, 3), `${named.length - 3} more`] : named;
  const text = `${listInWords(some)} ${named.length === 1 ? 'looks' : 'look'} mended.`;
  const options = { same: 'Still the same case', other: 'Another case' };
  if (named.length > 0 && interview.ask('mended', text, options, 'same') === 'other') mended.clear();
  const kept = same.size + mended.size;
  if (kept > 0) {
    const [added, gone] = [table.rows.length - kept, old.rows.length - kept];
    const changes = [added && `${plural(added, 'row')} new`, gone && `${plural(gone, 'case')} gone`].filter(Boolean);
    interview.say(`${[`${plural(kept, 'case')} kept`, ...changes].join(', ')}.`);
  }
  return table.rows.map((_, index) => same.get(index) ?? mended.get(index));
}
