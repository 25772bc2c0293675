// Numbers as people and spreadsheets write them in text.

/**
 * How the digits are punctuated. `either-comma` (12,000) and `either-point` (1.500) can be read in two ways, a
 * thousand times apart.
 */
export type Punctuation = 'plain' | 'comma' | 'grouped' | 'either-comma' | 'either-point' | 'fraction';

export interface WrittenNumber {
  /** A sign or a currency. */
  before: string;
  digits: string;
  /** An exponent, a unit, a percent sign or a currency. */
  after: string;
  punctuation: Punctuation;
  /** The decimal mark of whoever wrote it, where that shows. */
  mark?: '.' | ',';
  /** What surrounds it that programs do not read: 13%, or $5, (5), 5- and a typeset minus. */
  dress?: 'percent' | 'symbols';
}

const LONGEST_NUMBER = 60;
const currency = String.raw`(?:[A-Z]{0,2}\p{Sc}|CHF|EUR|USD|GBP|kr\.?|zł|Kč)`;
const numberPattern = new RegExp(
  String.raw`^(\(?[+−–-]?(?:${currency}\s*)?\(?[+−–-]?)([.,]?\d(?:[\d.,'’\s/]*\d)?\.?)` +
    String.raw`((?:[eE][+-]?\d+)?(?:\s*(?:%|${currency}|[\p{L}°][\p{L}/²³]{0,4}))?[)-]?)$`,
  'u',
);
const currencyPattern = new RegExp(String.raw`\s*${currency}\s*(?!\p{L})`, 'u');

const punctuations: [RegExp, Punctuation, ('.' | ',')?][] = [
  [/^\d+$/, 'plain'],
  [/^[1-9]\d{0,2}\.\d{3}$/, 'either-point'],
  [/^[1-9]\d{0,2},\d{3}$/, 'either-comma'],
  [/^\d*\.\d*$/, 'plain', '.'],
  [/^\d*,\d+$/, 'comma', ','],
  [/^[1-9]\d{0,2}(?:[.'’\s]\d{3})+,\d+$/, 'comma', ','],
  [/^[1-9]\d{0,2}(?:\.\d{3})+$/, 'grouped', ','],
  [/^[1-9]\d{0,2}(?:,\d{2})*(?:,\d{3})+(?:\.\d+)?$/, 'grouped', '.'],
  [/^[1-9]\d{0,2}(?:['’\s]\d{3})+(?:\.\d+)?$/, 'grouped'],
  [/^(?:\d+ +)?[1-9]\d{0,2}\/[1-9]\d{0,2}$/, 'fraction'],
];

export function readNumber(cell: string): WrittenNumber | undefined {
  if (cell.length > LONGEST_NUMBER) return undefined;
  const narrow = cell.replace(/[０-９．，－％]/g, (wide) => wide.normalize('NFKC'));
  const [, before = '', digits, after = ''] = numberPattern.exec(narrow.trim()) ?? [];
  const [, punctuation, mark] = (digits && punctuations.find(([pattern]) => pattern.test(digits))) || [];
  if (!digits || !punctuation || before.includes('(') !== after.endsWith(')')) return undefined;
  const hasSymbols = narrow !== cell || /[^+-]/.test(before) || after.endsWith('-') || currencyPattern.test(after);
  const dress = after.includes('%') ? 'percent' : hasSymbols ? 'symbols' : undefined;
  return { before, digits, after, punctuation, mark, dress };
}

/** However it is punctuated, but with no unit or other word. */
export function looksNumeric(cell: string): boolean {
  const number = readNumber(cell);
  return number !== undefined && !/\p{L}/u.test(number.after.replace(/^e[+-]?\d+/i, '').replace(currencyPattern, ''));
}

/** The digits as programs read them, given the mark that is the decimal one. */
export function plainDigits({ digits, punctuation }: WrittenNumber, mark: '.' | ','): string {
  if (punctuation !== 'fraction') return digits.replace(mark === '.' ? /[^\d.]/g : /[^\d,]/g, '').replace(',', '.');
  const [below, above, whole = 0] = digits.split(/[ /]+/).map(Number).reverse() as [number, number, number?];
  return String(Number((whole + above / below).toPrecision(15)));
}

/** Without currency and percent signs, and with a minus for an accountant's brackets. */
export function undressed({ before, digits, after }: WrittenNumber): string {
  const sign = /[(−–-]/.test(before) || after.endsWith('-') ? '-' : '';
  return sign + digits + after.replace(currencyPattern, '').replace(/\s*%|[)-]$/g, '');
}

/** Moves the decimal mark, so that no digit is rounded. */
export function hundredthOf(digits: string): string {
  const [whole = '', decimals = ''] = digits.split(/[.,]/);
  const padded = whole.padStart(3, '0');
  const rest = (padded.slice(-2) + decimals).replace(/0+$/, '');
  return padded.slice(0, -2) + (rest && (digits.includes(',') ? ',' : '.') + rest);
}
