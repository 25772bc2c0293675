// Numbers as solvers print them.
import type { DecimalMark } from './value.ts';

/** What C, Fortran, Windows and Excel print in the place of a number. */
export const NO_NUMBER = String.raw`[-+]?(?:(?<![a-z_])(?:[qs]?nan[qs]?(?:\(\w*\))?|inf(?:inity)?)(?![a-z_]| *=)|∞|\d[.,]#[a-z]+\d*(?:e[-+]\d+)?)|\*{3,}|(?<![a-z)])\*\*|#(?:#+|num!|div\/0!|value!|n\/a)`;

const noNumber = new RegExp(`^(?:${NO_NUMBER}|\\*|overflow)$`, 'i');
const ordinary = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i;
/** Fortran drops the E before three digits, and Nastran always may. */
const parts = /^([-+]?) *([\d.,'’\u00a0\u202f]*\d[.,]?)(?:[edq]([-+ ]?\d+)|([-+]\d{1,3}))?$/i;
const grouped = /^[1-9]\d{0,2}([.,'’\u00a0\u202f])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?$/;

export type Token =
  | { kind: 'number'; value: number }
  /** `broken` is NaN and its like. `ambiguous` is 1,234. */
  | { kind: 'word' | 'broken' | 'ambiguous'; text: string };

/** With a decimal point, and nothing between its thousands. */
function plainDigits(digits: string, hasExponent: boolean, mark: DecimalMark | undefined): string | undefined {
  if (!hasExponent && /^[1-9]\d{0,2}[.,]\d{3}$/.test(digits)) {
    if (!mark) return undefined;
    return digits.replace(/[.,]/, (sign) => ((sign === ',') === (mark === 'comma') ? '.' : ''));
  }
  if (/^\d*[.,]?\d*$/.test(digits)) return digits.replace(',', '.');
  const separator = grouped.exec(digits)?.[1];
  // Only a decimal comma tells 2.100.300 from a version.
  const isVersion = separator === '.' && !digits.includes(',') && mark !== 'comma';
  return separator && !isVersion ? digits.replaceAll(separator, '').replace(',', '.') : '';
}

export function readToken(captured: string, mark?: DecimalMark): Token {
  const text = captured.trim().replace(/^"(.*)"$/, '$1');
  // A pattern such as (\S+) takes the sentence's punctuation along.
  const bare = text.replace(/[−–]/g, '-').replace(/[,;]$|(?<=[.,e][-+]?\d+)\.$/i, '');
  let written = bare;
  if (mark || !ordinary.test(bare)) {
    if (noNumber.test(bare)) return { kind: 'broken', text: bare };
    const [, sign, digits = '', lettered, unlettered] = (bare.length < 400 && parts.exec(bare)) || [];
    const exponent = lettered?.trim() ?? unlettered;
    const plain = plainDigits(digits, exponent !== undefined, mark);
    if (plain === undefined) return { kind: 'ambiguous', text: bare };
    // 12-3 is a name or a range.
    if (!plain || (unlettered && !plain.includes('.'))) return { kind: 'word', text };
    written = `${sign}${plain}e${exponent ?? 0}`;
  }
  const value = Number(written);
  return Number.isFinite(value) ? { kind: 'number', value: value || 0 } : { kind: 'broken', text: bare };
}

/** Null for a word, for NaN and its like, and for 1,234 without a mark. */
export function readNumber(text: string, mark?: DecimalMark): number | null {
  const token = readToken(text, mark);
  return token.kind === 'number' ? token.value : null;
}

/** What a file's other numbers say of its commas. A version such as 2.1 proves nothing, so only a sure sign counts. */
export function decimalMarkIn(pages: Iterable<string>): DecimalMark | undefined {
  let [decimalCommas, thousandsCommas, decimalPoints] = [0, 0, 0];
  for (const page of pages) {
    // Semicolons part cells where commas can't.
    if (/;\s?-?\d+,\d{3}\b|\d,\d{3};/.test(page)) decimalCommas++;
    for (const [number] of page.matchAll(/(?<![\w.,:([])\d[\d.,]*\d(?:e[-+]?\d+)?(?![\d]|[.,]\S)/gi)) {
      if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(number)) decimalPoints += Number(number.includes('.'));
      else if (grouped.exec(number)?.[1] === ',') thousandsCommas++;
      else if (/^\d+(?:\.\d{3})*,\d+(?:e.*)?$/i.test(number)) decimalCommas++;
      else if (/^\d+\.\d+(?:e.*)?$/i.test(number)) decimalPoints++;
    }
  }
  if (thousandsCommas) return decimalCommas ? undefined : 'point';
  return decimalCommas > decimalPoints ? 'comma' : undefined;
}

/** Every digit of it, without a row of zeros. */
export const numberInWords = (value: number): string =>
  value && (Math.abs(value) < 1e-3 || Math.abs(value) >= 1e9) ? value.toExponential() : String(value);
