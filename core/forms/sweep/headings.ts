// Where a table starts, and whether its first row names the columns.
import { filledIn, type SourceRow } from './cells.ts';
import { namesColumn } from './names.ts';
import { looksNumeric } from './written-numbers.ts';

const SAMPLE_ROWS = 50;

const headingWords = new RegExp(
  `^(?:${`name file filename path folder directory input output case run job id no nr index label title parameter
  param value model material type description argument arg sample datei dateiname fall wert nom fichier nombre archivo`
    .split(/\s+/)
    .join('|')})s?$`,
  'i',
);

const isFileName = (cell: string): boolean => /\S\.[a-z][a-z\d]{0,7}$|^(?:[a-z]:|\.{1,2}|\\)?[\\/]\S/i.test(cell);
const isDate = (cell: string): boolean => /^\d{1,4}[-./]\d\d?[-./]\d{1,4}|^\d+:\d\d/.test(cell);

/** What cells of one series have in common, such as `case#` for case1 and case2. Plain words have nothing. */
function kindOf(cell: string): string | undefined {
  if (looksNumeric(cell) || isDate(cell)) return 'number';
  if (isFileName(cell)) return 'file';
  return /\d/.test(cell) ? cell.toLowerCase().replace(/\d+/g, '#') : undefined;
}

const isHeadingWord = (cell: string): boolean =>
  !kindOf(cell) && headingWords.test(cell.replace(/[.:]$/, '').split(/[\s_]/).at(-1)!);

/** Titles are the rows above the first that is about as wide as the table, or those set off by an empty row. */
export function firstTableRow(rows: readonly SourceRow[]): number {
  const top = rows.slice(0, SAMPLE_ROWS).map((row) => filledIn(row).length);
  const widths = top.toSorted((a, b) => a - b);
  const widest = widths.at(-1)!;
  const least = Math.max(Math.min(widest, 2), Math.ceil(widths[Math.floor(widths.length / 2)]! * 0.6));
  const first = top.findIndex((width) => width >= least);
  const [title, next, after] = rows.slice(first, first + 3) as [SourceRow, SourceRow?, SourceRow?];
  const isSetOff = next && next.number > title.number + 1 && after?.number === next.number + 1;
  const isWider = widest === 1 || top[first + 1]! > top[first]!;
  const start = isSetOff && isWider && !filledIn(next).some(kindOf) ? first + 1 : first;
  // Above rows that have no names, a short row with a value in it is one of them.
  const hasValue = (row: SourceRow): boolean => filledIn(row).some((cell) => looksNumeric(cell) || isFileName(cell));
  const isUnnamed = headingVerdict(rows.slice(start), []) === 'run';
  const above = rows.slice(0, start).findIndex(hasValue);
  return isUnnamed && above >= 0 ? above : start;
}

export type HeadingVerdict = 'names' | 'likely' | 'unknown' | 'run';

/** What the first of these rows is. `known` are the names of the table that they will join. */
export function headingVerdict(rows: readonly SourceRow[], known: readonly string[]): HeadingVerdict {
  const below = rows.slice(1, SAMPLE_ROWS).filter(({ cells }) => cells.join() !== rows[0]!.cells.join());
  const signs = rows[0]!.cells.flatMap((written, place) => {
    const cell = written.trim();
    if (!cell) return [];
    const kinds = below.flatMap(({ cells }) => (cells[place]?.trim() ? [kindOf(cells[place].trim())] : []));
    const kind = kindOf(cell);
    const most = (wanted: (kind: string | undefined) => boolean): boolean =>
      kinds.filter(wanted).length * 2 > kinds.length;
    const isOverNumbers = most((each) => each === 'number');
    if (kind === 'number' || (kind === 'file' && !isOverNumbers)) return 'run';
    if (known.some((name) => namesColumn(cell, name))) return 'known';
    if (kind ? kinds.includes(kind) : below.some(({ cells }) => cells[place] === written)) return 'alike';
    if (isHeadingWord(cell)) return most(Boolean) ? 'names' : 'word';
    return isOverNumbers ? 'likely' : 'unknown';
  });
  const has = (...wanted: string[]): boolean => signs.some((sign) => wanted.includes(sign));
  if (signs.every((sign) => sign === 'known')) return 'names';
  if (has('run')) return has('known', 'names', 'word', 'likely') ? 'unknown' : 'run';
  if (below.length === 0) return 'unknown';
  if (has('known', 'names') || (has('word') && has('likely'))) return 'names';
  if (has('alike')) return has('word', 'likely') ? 'unknown' : 'run';
  return has('word', 'likely') ? 'likely' : 'unknown';
}
