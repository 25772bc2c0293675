const powers = { K: 1, M: 2, G: 3, T: 4 };

/**
 * A size in bytes, or undefined where condor_submit would read the text as an expression. Suffixes are binary, and
 * only three decimals count.
 */
export function parseSize(text: string, bareUnit: 'KB' | 'MB'): number | undefined {
  const match = /^[ \t]*([+-]?\d+)?(?:\.(\d*))?[ \t]*(?:([KMGT])B?[ \t]*)?$/i.exec(text.length > 100 ? '' : text);
  if (!match || (match[1] === undefined && match[2] === undefined)) return undefined;
  const digits = [...(match[2] ?? '').slice(0, 3)];
  const fraction = digits.reduce((sum, digit, place) => sum + Number(digit) / 10 ** (place + 1), 0);
  const unit = (match[3] ?? bareUnit[0]!).toUpperCase() as keyof typeof powers;
  return Math.trunc((Number(match[1] ?? 0) + fraction) * 1024 ** powers[unit]);
}
