// Numbers as C converts and prints them on x86-64, which is what HTCondor's results show.

export const smallestInteger = -(2n ** 63n);
export const largestInteger = 2n ** 63n - 1n;

export const wrap = (integer: bigint): bigint => BigInt.asIntN(64, integer);

/** A real cut to a 64-bit integer; one that does not fit gives the smallest. */
export function truncate(real: number): bigint {
  return Math.abs(real) < 2 ** 63 ? BigInt(Math.trunc(real)) : smallestInteger;
}

/** The same for the places where HTCondor keeps only 32 bits. */
export function toInt32(number: bigint | number): number {
  if (typeof number === 'bigint') return Number(BigInt.asIntN(32, number));
  return Math.abs(number) < 2 ** 31 ? number | 0 : -(2 ** 31);
}

const leadingReal =
  /^[ \t-\r]*([+-]?)(?:(inf)|(nan)|0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?(?:p([+-]?\d+))?|((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?))/i;

/** The number that a text starts with, if it starts with one. */
export function readReal(text: string): number | undefined {
  const match = leadingReal.exec(text);
  if (!match) return undefined;
  const [, sign, infinity, notANumber, whole, fraction = '', exponent = '0', decimal] = match;
  if (notANumber) return NaN;
  let size = infinity ? Infinity : Number(decimal);
  if (whole !== undefined) size = parseInt(whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length);
  return sign === '-' ? -size : size;
}

/** The leading digits of a finite number, with a tie going to the even digit where JavaScript would round up. */
function leadingDigits(real: number, count: number): { digits: string; exponent: number } {
  const exact = Math.abs(real).toExponential(100);
  const isEvenTie = /^[02468]\.?50*e/.test(exact.slice(count));
  const [mantissa, exponent] = (isEvenTie ? exact : Math.abs(real).toExponential(count - 1)).split('e');
  return { digits: mantissa!.replace('.', '').slice(0, count), exponent: Number(exponent) };
}

const exponentText = (exponent: number): string =>
  `E${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;

/** `%.15E` */
export function scientific(real: number): string {
  const { digits, exponent } = leadingDigits(real, 16);
  return `${real < 0 ? '-' : ''}${digits[0]}.${digits.slice(1)}${exponentText(exponent)}`;
}

/** `%G` with that many significant digits. */
export function general(real: number, precision: number): string {
  const { digits, exponent } = leadingDigits(real, precision);
  const isPlain = exponent >= -4 && exponent < precision;
  const padded = isPlain && exponent < 0 ? '0'.repeat(-exponent) + digits : digits;
  const point = isPlain && exponent > 0 ? exponent + 1 : 1;
  const mantissa = `${padded.slice(0, point)}.${padded.slice(point)}`.replace(/\.?0*$/, '');
  return (real < 0 ? '-' : '') + mantissa + (isPlain ? '' : exponentText(exponent));
}

export const twoDigits = (number: number): string => String(number).padStart(2, '0');
