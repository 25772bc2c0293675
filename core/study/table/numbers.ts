// Which cells are numbers, and how a column of numbers is shown.

const NUMBER = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:[ed][-+]?\d+)?$/i;
/** 007, or more digits than a number holds. */
const IDENTIFIER = /^0\d+$|^\d{16,}$/;
const NAMING = /^(?:case|run|job)$|(?:name|label|tag|code)$|(?:^|_|case|run|job|part)id$/i;
/** A thousand in one country, and one in the next. */
export const THOUSANDS = /^[-+]?[1-9]\d{0,2},\d{3}$/;

export function numberIn(text: string): number | undefined {
  if (!NUMBER.test(text)) return undefined;
  const number = Number(text) || Number(text.replace(/d/i, 'e'));
  return Number.isFinite(number) ? number : undefined;
}

/**
 * A parameter's cells, as numbers if the column is one of numbers. That is decided for the whole column, so that `1E5`
 * stays a name among names, while one mistyped cell does not turn every load into text.
 */
export function typedCells(name: string, cells: readonly string[]): (number | string | null)[] {
  const texts = (): (string | null)[] => cells.map((cell) => cell || null);
  if (cells.some((cell) => IDENTIFIER.test(cell))) return texts();
  const hasDecimalCommas =
    cells.some((cell) => cell.includes(',') && !THOUSANDS.test(cell)) && !cells.some((cell) => cell.includes('.'));
  const typed = cells.map((cell) => numberIn(hasDecimalCommas ? cell.replace(',', '.') : cell) ?? (cell || null));
  if (NAMING.test(name))
    return typed.every((each, row) => (each === null ? true : isPlain(each, cells[row]!))) ? typed : texts();
  const lead = typed.reduce<number>((sum, each) => sum + (typeof each === 'number' ? 1 : each ? -2 : 0), 0);
  return lead > 0 ? typed : texts();
}

const isPlain = (typed: number | string, written: string): boolean =>
  typeof typed === 'number' && `${typed}` === written;

const DIGITS = 6;

/** One way to write all of a column's numbers, so that their points line up and the least keeps its digits too. */
export function formatFor(cells: readonly (number | string | null)[]): {
  format(number: number): string;
  letters: number;
} {
  let [least, most, digits, decimals] = [Infinity, 0, 1, 0];
  for (const cell of cells) {
    if (typeof cell !== 'number' || !cell) continue;
    const size = Math.abs(cell);
    least = Math.min(least, size);
    most = Math.max(most, size);
    const power = Math.floor(Math.log10(size));
    if (digits === DIGITS && DIGITS - 1 - power <= decimals) continue;
    const needed = size.toExponential(DIGITS - 1).replace(/\.|0*e.*/g, '').length;
    digits = Math.max(digits, needed);
    decimals = Math.max(decimals, needed - 1 - power);
  }
  const fixedLetters = most.toFixed(Math.min(decimals, 20)).length;
  if (least >= 1e-4 && most < 1e12 && fixedLetters <= 12)
    return { format: (number) => number.toFixed(decimals), letters: fixedLetters + 1 };
  return {
    format: (number) => number.toExponential(digits - 1).replace(/(?<=e[-+])\d$/, '0$&'),
    letters: digits + '-.e-308'.length,
  };
}
