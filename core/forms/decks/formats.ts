// How a cell is written into its place in a deck.
import { fieldValue } from '../../submit/decks/fields.ts';
import { findMacros, type DeckMacro } from '../../submit/decks/fills.ts';
import { isDecimal } from '../../submit/macros/numbers.ts';
import { placeOf } from '../sweep/case-names.ts';
import { isFilled, type Table } from '../sweep/table.ts';
import { asCell, isNumber, type Spot } from './fields.ts';

export const styles = {
  typed: 'As typed in the table',
  whole: 'Whole number',
  exact: 'With a decimal point',
  decimals: 'Fixed decimals',
  exponent: 'With an exponent',
} as const;

export interface Format {
  style: keyof typeof styles;
  /** After the point, for `decimals` and `exponent`. */
  digits: number;
  /** Absent in free text. */
  width?: number;
  isLeft: boolean;
}

export function formatOf(macro: string): Format {
  const { call, format = '' } = findMacros(macro)[0] ?? {};
  const [, flags = '', width, digits = '6', letter = 'g'] =
    /%([-+ #0]*)(\d+)?(?:\.(\d+))?l*([a-z])/i.exec(format) ?? [];
  const real = ({ f: 'decimals', e: 'exponent' } as const)[letter.toLowerCase()] ?? 'exact';
  const style = call === 'REAL' ? real : call === 'INT' ? 'whole' : 'typed';
  const isCounted = style === 'decimals' || style === 'exponent';
  return {
    style,
    digits: isCounted ? Number(digits) : 3,
    width: Number(width) || undefined,
    isLeft: flags.includes('-'),
  };
}

export function macroOf(column: string, { style, digits, width, isLeft }: Format): string {
  const start = `%${width && isLeft ? '-' : ''}${style === 'decimals' && !digits ? '#' : ''}${width ?? ''}`;
  if (style === 'typed') return width ? `$STRING(${column},${start}s)` : `$(${column})`;
  if (style === 'whole') return `$INT(${column},${start}d)`;
  return `$REAL(${column},${start}${{ exact: '.15G', decimals: `.${digits}f`, exponent: `.${digits}E` }[style]})`;
}

/** A row's text must not hang on the other rows, or adding one would put every case out of date. */
export function formatFor({ from, to, fixed, width }: Spot, written: string, cells: readonly string[]): Format {
  const text = written.trim();
  const isReal =
    /[.e]/i.test(text.replace(/d/i, 'e')) || cells.some((cell) => isDecimal(cell) && !Number.isInteger(Number(cell)));
  // Many solvers tell a real from a whole number by its point. A column of words stays as it is typed.
  const keepsPoint = text.includes('.') && !cells.some((cell) => /\p{L}/u.test(cell) && !isDecimal(cell));
  const isKept = isNumber(text) && (fixed || keepsPoint);
  return {
    style: !isKept ? 'typed' : isReal ? 'exact' : 'whole',
    digits: /\.(\d*)/.exec(text)?.[1]!.length ?? 3,
    width: fixed && (width ?? to - from),
    isLeft: fixed === 'left',
  };
}

/** A macro in a deck, with what stood in its place where that is known. */
export interface Use {
  macro: string;
  was?: string;
}

/** `words` go on from the cell. */
export type Filled = { text: string } | { problem: string; words: string };

export function filled({ macro, was = '' }: Use, cell: string): Filled {
  const parsed: Pick<DeckMacro, 'call' | 'format'> = findMacros(macro)[0] ?? { call: '', format: undefined };
  if (!parsed.call && isNumber(was.trim())) {
    // The solver would take a gap for zero, and 1,5 for two values.
    if (!cell.trim()) return { problem: 'empty', words: 'is empty' };
    if (/^[+-]?[\d.]*,[\d.,]+(?:e[+-]?\d+)?$/i.test(cell.trim()))
      return { problem: 'not-a-number', words: 'has a comma where the deck has a plain number' };
  }
  return fieldValue(parsed, cell);
}

export interface Misfit {
  row: number;
  column: number;
  use: Use;
  problem: string;
  words: string;
}

/** The cells that a deck can't take, in the table's order. */
export function misfitsIn(table: Table, uses: readonly Use[]): Misfit[] {
  const distinct = new Map(uses.map((use) => [`${use.macro} ${isNumber(use.was?.trim() ?? '')}`, use]));
  return [...distinct.values()]
    .flatMap((use) => {
      const column = placeOf(table, findMacros(use.macro)[0]?.name ?? '');
      const known = new Map<string, Filled>();
      return (column < 0 ? [] : table.rows).flatMap((cells, row) => {
        const cell = cells[column]!;
        if (!known.has(cell)) known.set(cell, filled(use, cell));
        const result = known.get(cell)!;
        return 'text' in result || !isFilled(cells) ? [] : { row, column, use, ...result };
      });
    })
    .sort((a, b) => a.row - b.row);
}

/** The nearest number that every one of these places can take. */
export function roundedToFit(cell: string, uses: readonly Use[]): string | undefined {
  if (!isNumber(cell.trim())) return undefined;
  const value = Number(asCell(cell));
  const candidates = Array.from({ length: 15 }, (_, fewer) => String(Number(value.toPrecision(15 - fewer))));
  return candidates.find((each) => uses.every((use) => 'text' in filled(use, each)));
}
