// Where the numbers and cells of a line are.
import type { Range } from '../../text.ts';
import { readToken } from './numbers.ts';

export type Delimiter = ',' | ';' | '\t';

const EXPONENT = String.raw`(?:[ed][-+]?\d+?(?=\d\.\d|(?!\d))|(?<=\.\d*)[-+]\d{1,3}(?![\d]|[.,]\d))?`;
const WITH_COMMA = String.raw`(?<!\d,)(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,3}(?:\.\d{3})+,\d+|\d+,\d+)(?![.,]?\d)`;
/** A sign starts a number even where it touches the one before. A digit in a word such as S11 starts none. */
const numbers = new RegExp(
  String.raw`(?:(?<![\p{L}_])[-+]|(?<![\p{L}\d_.])|(?<=e[-+]\d\d)(?=\d\.))(?:${WITH_COMMA}|\d+\.(?!\.)\d*|\d+|(?<!\.)\.\d+)${EXPONENT}|(?<=\p{L})-\d*\.\d+${EXPONENT}`,
  'giu',
);

export function numbersIn(line: string): Range[] {
  return [...line.matchAll(numbers)].flatMap(({ 0: text, index: from }) => {
    // Full fields of one format, such as 12.3451234.567, part where their decimals end.
    const whole = /^-?\d+(?:\.\d+){2,}/.exec(line.slice(from, from + 200))?.[0];
    const decimals = whole?.split('.').at(-1)!.length ?? 0;
    const pieces = decimals > 1 ? [...whole!.matchAll(new RegExp(String.raw`-?\d+\.\d{${decimals}}`, 'g'))] : [];
    if (!whole || pieces.join('') !== whole) return { from, to: from + text.length };
    return pieces.map(({ 0: piece, index }) => ({ from: from + index, to: from + index + piece.length }));
  });
}

/** Each without its padding and quotes. */
export function cellsIn(line: string, delimiter: Delimiter): Range[] {
  const cell = new RegExp(`(?<=^|${delimiter})(?:"[^"]*"|[^${delimiter}])*`, 'g');
  return [...line.matchAll(cell)].map(({ 0: text, index }) => {
    const from = index + /^ *"? */.exec(text)![0].length;
    return { from, to: Math.max(from, index + text.trimEnd().replace(/"$/, '').trimEnd().length) };
  });
}

export const isNumeric = (text: string): boolean => readToken(text).kind !== 'word';

const numericCells = (line: string, delimiter: Delimiter): Range[] =>
  cellsIn(line, delimiter).filter(({ from, to }) => isNumeric(line.slice(from, to)));

/** How far up a header is looked for: in lines, and in lines that have words. */
const [HEADER_SOUGHT, WORDED_ROWS] = [20_000, 200];

/** The line that names the cells of `lines[index]`. */
export function headerOf(lines: readonly string[], index: number, delimiter: Delimiter): string | undefined {
  const width = cellsIn(lines[index]!, delimiter).length;
  const hasWords = (line: string): boolean => !line.trim() || /\p{L}(?<!\d[ed])/iu.test(line);
  const above = lines
    .slice(Math.max(0, index - HEADER_SOUGHT), index)
    .filter(hasWords)
    .slice(-WORDED_ROWS);
  const header = above.findLast((line) => !/\d,\d/.test(line) && !numericCells(line, delimiter).length);
  return header && cellsIn(header, delimiter).length === width ? header : undefined;
}

/** What parts the cells of a line, if it is one of a CSV file. */
export function delimiterOf(lines: readonly string[], index: number): Delimiter | undefined {
  const line = lines[index]!;
  return ([';', '\t', ','] as const).find((delimiter) => {
    const cells = line.includes(delimiter) ? cellsIn(line, delimiter).map(({ from, to }) => line.slice(from, to)) : [];
    if (cells.length < 2 || !cells.some(isNumeric)) return false;
    // Cells such as "x = 1.5" or "(1 2 3)" make it a sentence or a table.
    if (
      cells.some(
        (cell) => /[=:]\s+[-+.]*\d|=[-+.]*\d|[=:]$|\d\s+[-+.]*\d+[.)]/.test(cell) || /^[-+.\d]+\s+[-+.\d]+$/.test(cell),
      )
    )
      return false;
    if (delimiter === ';') return true;
    // Tabs may only be padding.
    if (delimiter === '\t' || /\d,\d/.test(line) === false)
      return delimiter === ',' || !!headerOf(lines, index, delimiter);
    const spans = numbersIn(line).map(({ from, to }) => line.slice(from, to));
    const hasOnlyNumbersCommas = spans.join('').split(',').length === line.split(',').length;
    const isOneNumber = hasOnlyNumbersCommas && (cells.length === 2 || /\s/.test(line.trim()));
    return !isOneNumber || !!headerOf(lines, index, delimiter);
  });
}

/** The numbers of `lines[index]` that can be picked. */
export function numbersAt(lines: readonly string[], index: number): Range[] {
  const line = lines[index]!;
  const delimiter = delimiterOf(lines, index);
  if (delimiter) return numericCells(line, delimiter);
  const found = numbersIn(line);
  return found.filter(({ from }, place) => from >= (found[place - 1]?.to ?? 0));
}
