// A value in a deck's field. The formats are the submit language's, but a field never grows and never rounds.
import { toBytes } from '../../classad/bytes.ts';
import { conversion, printf } from '../macros/functions.ts';
import { isDecimal } from '../macros/numbers.ts';
import type { DeckMacro } from './fills.ts';

export type FieldProblem = 'empty' | 'not-a-number' | 'fraction' | 'rounded' | 'too-wide' | 'bad-format';

/** `words` go on from the value: "0.12345 " + "would be rounded to 0.123". */
export type FieldValue = { text: string } | { problem: FieldProblem; words: string };

const unfit = (problem: FieldProblem, words: string): FieldValue => ({ problem, words });

/** Past Excel's 15 digits there is only the noise of binary fractions. */
const denoised = (value: number): number => Number(value.toPrecision(15));

/** Fortran scales a real that has no point, and Nastran refuses it. */
const withPoint = (number: string, point: string): string =>
  number.includes('.') ? number : number.replace(/(?=e|$)/i, point);

/** Ways to write the number that `%g` has printed, the usual ones first. */
function spellings(printed: string, value: number, letter: string): string[] {
  const short = denoised(value).toExponential().replace('e+', 'e');
  const exponential = (/^[+ ]/.exec(printed)?.[0] ?? '') + (letter === 'G' ? short.toUpperCase() : short);
  const pointed = [printed, exponential].flatMap((each) => [withPoint(each, '.0'), withPoint(each, '.')]);
  return pointed.toSpliced(2, 0, pointed[1]!.replace(/^([-+ ]?)0(?=\.\d)/, '$1'));
}

function numberField(call: string, format: string, cell: string): FieldValue {
  const [, before = '', flags = '', digits, precision, , letter = '?', after = ''] = conversion.exec(format) ?? [];
  const isWhole = call === 'INT';
  if (!(isWhole ? 'diuoxX' : 'efgEFG').includes(letter))
    return unfit('bad-format', `has no such format. Write one such as ${isWhole ? '%8d' : '%8.3f'}`);
  if (!cell) return unfit('empty', 'is empty');
  const value = Number(cell);
  if (!isDecimal(cell) || !Number.isFinite(value)) {
    const hint = isDecimal(cell.replace(',', '.')) && cell.includes(',') ? '. Write it with a decimal point' : '';
    return unfit('not-a-number', `is not a number${hint}`);
  }
  const width = Number(digits);
  const bare = `%${flags}${precision === undefined ? '' : `.${precision}`}`;
  let choices: string[];
  if (isWhole) {
    if (!Number.isInteger(denoised(value))) return unfit('fraction', 'is not a whole number');
    const whole = /^[+-]?\d+$/.test(cell) ? BigInt(cell) : BigInt(denoised(value));
    if (whole !== BigInt.asIntN(64, whole) || (whole < 0n && !'di'.includes(letter)))
      return unfit('too-wide', 'is outside what this format can write');
    choices = [printf(`${bare}ll${letter}`, whole)!];
  } else {
    const printed = printf(bare + letter, value)!;
    if (denoised(Number(printed)) !== denoised(value)) return unfit('rounded', `would be rounded to ${printed.trim()}`);
    const pointed = [withPoint(printed, '.0'), withPoint(printed, '.')];
    if (/g/i.test(letter)) choices = spellings(printed, value, letter);
    else if (flags.includes('#')) choices = [pointed[1]!];
    else choices = width && /f/i.test(letter) ? [printed] : pointed;
  }
  const number = choices.find(({ length }) => !width || length <= width);
  if (number === undefined)
    return unfit('too-wide', `needs ${Math.min(...choices.map(({ length }) => length))} characters, and has ${width}`);
  const fillsWithZeros = flags.includes('0') && !(isWhole && precision !== undefined);
  const field = flags.includes('-')
    ? number.padEnd(width)
    : fillsWithZeros
      ? number.replace(/^[-+ ]?/, (sign) => sign + '0'.repeat(Math.max(0, width - number.length)))
      : number.padStart(width);
  return { text: before.replaceAll('%%', '%') + field + after.replaceAll('%%', '%') };
}

function wordField(format: string, cell: string, isUtf16: boolean): FieldValue {
  const [, before = '', flags = '', digits, precision, , letter, after = ''] = conversion.exec(format) ?? [];
  if (letter !== 's') return unfit('bad-format', 'has no such format. Write one such as %-8s');
  // A solver counts its columns in bytes.
  const { length } = isUtf16 ? cell : toBytes(cell);
  const most = Math.min(Number(digits) || Infinity, Number(precision ?? Infinity));
  if (length > most) return unfit('too-wide', `needs ${length} characters, and has ${most}`);
  const padding = ' '.repeat(Math.max(0, Number(digits) - length));
  const field = flags.includes('-') ? cell + padding : padding + cell;
  return { text: before.replaceAll('%%', '%') + field + after.replaceAll('%%', '%') };
}

/** What `$(name)`, `$REAL()`, `$INT()` or `$STRING()` writes for a cell, or why it can't. */
export function fieldValue(
  { call, format }: Pick<DeckMacro, 'call' | 'format'>,
  cell: string,
  isUtf16: boolean = false,
): FieldValue {
  if (call === 'STRING') return wordField(format ?? '%s', cell, isUtf16);
  if (call === 'INT') return numberField(call, format ?? '%d', cell.trim());
  if (call !== 'REAL') return { text: cell };
  const field = numberField(call, format ?? '%.16G', cell.trim());
  // With no format, the submit language adds no point.
  return format === undefined && 'text' in field ? { text: field.text.replace(/\.0(?=E|$)/, '') } : field;
}
