const conversion = /^((?:[^%]|%%)*)%([-+ #0']*)(\d{0,4})(?:\.(\d{0,2}))?(hh?|ll?|[Lqjzt])?([a-zA-Z])((?:[^%]|%%)*)$/;

/** `magnitude` times ten to the `power`, rounded as C does: exactly, and ties to even. */
function scaled(magnitude: number, power: number): string {
  const [mantissa, exponent] = magnitude.toExponential(100).split('e');
  const digits = BigInt(mantissa!.replace('.', ''));
  const shift = 100 - Number(exponent) - power;
  if (shift <= 0) return String(digits * 10n ** BigInt(-shift));
  const unit = 10n ** BigInt(shift);
  const whole = digits / unit;
  const twiceRest = (digits % unit) * 2n;
  return String(twiceRest > unit || (twiceRest === unit && whole % 2n) ? whole + 1n : whole);
}

function fixed(magnitude: number, decimals: number): string {
  const digits = scaled(magnitude, decimals).padStart(decimals + 1, '0');
  return decimals ? `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}` : digits;
}

function scientific(magnitude: number, decimals: number): string {
  let exponent = Number(magnitude.toExponential(100).split('e')[1]);
  const digits = scaled(magnitude, decimals - exponent).padEnd(decimals + 1, '0');
  if (digits.length > decimals + 1) exponent++;
  const fraction = decimals ? `.${digits.slice(1, decimals + 1)}` : '';
  return `${digits[0]}${fraction}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

function realDigits(magnitude: number, letter: string, precision: number, keepsZeros: boolean): string {
  if (!Number.isFinite(magnitude)) return Number.isNaN(magnitude) ? 'nan' : 'inf';
  if (letter === 'f') return fixed(magnitude, precision);
  if (letter === 'e') return scientific(magnitude, precision);
  const decimals = Math.max(precision, 1) - 1;
  const long = scientific(magnitude, decimals);
  const exponent = Number(long.split('e')[1]);
  const text = exponent < -4 || exponent > decimals ? long : fixed(magnitude, decimals - exponent);
  return keepsZeros || !text.includes('.') ? text : text.replace(/\.?0*(?=e|$)/, '');
}

/** One value through a C format. Undefined where the format has no single conversion that suits the value's type. */
export function printf(format: string, value: bigint | number | string): string | undefined {
  const [, before = '', flags = '', width, precision, size = '', letter = '?', after = ''] =
    conversion.exec(format) ?? [];
  const kind = letter.toLowerCase();
  let prefix = flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
  let body: string;
  let padsWithZeros = flags.includes('0');
  if (typeof value === 'string') {
    if (letter !== 's') return undefined;
    [prefix, padsWithZeros] = ['', false];
    body = precision === undefined ? value : value.slice(0, Number(precision));
  } else if (typeof value === 'number') {
    if (!'efg'.includes(kind)) return undefined;
    if (value < 0 || Object.is(value, -0)) prefix = '-';
    body = realDigits(Math.abs(value), kind, Number(precision ?? 6), flags.includes('#'));
  } else {
    if (!'diuoxX'.includes(letter)) return undefined;
    const bits = size === '' ? 32 : size === 'h' ? 16 : size === 'hh' ? 8 : 64;
    const isSigned = 'di'.includes(letter);
    const whole = isSigned ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);
    if (whole < 0n) prefix = '-';
    if (!isSigned) prefix = flags.includes('#') && whole && kind !== 'u' ? (kind === 'x' ? '0x' : '0') : '';
    body = (whole < 0n ? -whole : whole).toString(kind === 'x' ? 16 : kind === 'o' ? 8 : 10);
    body = body.padStart(Number(precision ?? 0), '0');
    padsWithZeros &&= precision === undefined;
  }
  const room = Number(width);
  const text = prefix + (padsWithZeros && !flags.includes('-') ? body.padStart(room - prefix.length, '0') : body);
  const field = flags.includes('-') ? text.padEnd(room) : text.padStart(room);
  return before.replaceAll('%%', '%') + (letter === kind ? field : field.toUpperCase()) + after.replaceAll('%%', '%');
}
