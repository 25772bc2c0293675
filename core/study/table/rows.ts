// The rows of a table that a view shows, in its order. What each costs is spent once for a table.
import { remembered, rememberingLast } from '../../remember.ts';
import { folded } from '../../text.ts';
import type { CaseStanding } from '../standing.ts';
import type { Cell, Column } from './columns.ts';
import { readFilter } from './filter.ts';
import type { TableView } from './table.ts';

export interface Selection {
  /** Places in the file. */
  rows: Uint32Array;
  problem?: string;
}

const collator = new Intl.Collator('en');

/** Each run of digits is led by its length, so that LC2 comes before LC10. A collator's own way is far slower. */
const naturalKey = (text: string): string =>
  text.replace(/0*(\d+)/g, (_, digits: string) => String(digits.length).padStart(3, '0') + digits);

/** Each cell's place among the distinct ones: numbers, then texts. An empty one has -1. */
function ranksOf(cells: Cell[]): Int32Array {
  const numbers = new Float64Array(cells.filter((cell) => typeof cell === 'number')).sort();
  const texts = [...new Set(cells.filter((cell) => typeof cell === 'string'))]
    .map((text) => ({ text, key: naturalKey(text) }))
    .sort((a, b) => collator.compare(a.key, b.key));
  const places = new Map(texts.map(({ text }, place) => [text, numbers.length + place]));
  return new Int32Array(cells.length).map((_, row) => {
    const cell = cells[row]!;
    if (typeof cell !== 'number') return places.get(cell) ?? -1;
    let low = 0;
    for (let high = numbers.length; low < high;) {
      const middle = (low + high) >> 1;
      if (numbers[middle]! < cell) low = middle + 1;
      else high = middle;
    }
    return low;
  });
}

/** By counting, which keeps equal rows in the file's order. Empty cells come last either way. */
function sorted(rows: Uint32Array, ranks: Int32Array, descending: boolean): Uint32Array {
  const last = ranks.length;
  const keys = rows.map((row) => (ranks[row]! < 0 ? last : descending ? last - 1 - ranks[row]! : ranks[row]!));
  const starts = new Uint32Array(last + 2);
  for (const key of keys) starts[key + 1]!++;
  for (let key = 1; key <= last; key++) starts[key]! += starts[key - 1]!;
  const order = new Uint32Array(rows.length);
  keys.forEach((key, place) => (order[starts[key]!++] = rows[place]!));
  return order;
}

export function rowSelector(
  cases: readonly CaseStanding[],
  columns: readonly Column[],
): (view: TableView) => Selection {
  const all = new Uint32Array(cases.length).map((_, row) => row);
  const ranks = new Map<Column, Int32Array>();
  const texts: (string | undefined)[] = Array(cases.length);
  const textOf = (row: number): string => (texts[row] ??= folded(columns.map(({ show }) => show(row).text).join('\n')));

  const filtered = rememberingLast((text): Selection => {
    const filter = readFilter(text, columns);
    if ('problem' in filter) return { rows: all, problem: filter.problem };
    const { words, tests } = filter;
    const meets = (row: number): boolean =>
      tests.every((test) => test(row)) && words.every((word) => textOf(row).includes(word));
    return { rows: words.length + tests.length ? all.filter(meets) : all };
  });

  const selected = rememberingLast((json): Selection => {
    const { filter = '', state, sort } = JSON.parse(json) as TableView;
    const { rows: found, problem } = filtered(filter);
    const rows = state ? found.filter((row) => cases[row]!.state === state) : found;
    const column = columns.find(({ id }) => id === sort?.column);
    if (!column) return { rows, problem };
    const own = remembered(ranks, column, () => ranksOf(cases.map((_, row) => column.at(row))));
    return { rows: sorted(rows, own, sort!.descending), problem };
  });
  return (view) => selected(JSON.stringify(view));
}
