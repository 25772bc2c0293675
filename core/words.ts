export function plural(count: number, one: string, many: string = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

/** "a, b and c". */
export function listInWords(items: readonly string[], joiner: 'and' | 'or' = 'and'): string {
  return new Intl.ListFormat('en-GB', { type: joiner === 'and' ? 'conjunction' : 'disjunction' }).format(items);
}

/** "a, b, c and 4 others". `items` may be only the first of `count`. */
export function someInWords(
  items: readonly string[],
  { most = 3, count = items.length, joiner }: { most?: number; count?: number; joiner?: 'and' | 'or' } = {},
): string {
  const named = items.slice(0, most);
  return listInWords(count > named.length ? [...named, plural(count - named.length, 'other')] : named, joiner);
}

/** A size in the binary units that HTCondor uses, such as "1.5 GB". */
export function sizeInWords(bytes: number): string {
  if (bytes === 1) return '1 byte';
  const units = ['bytes', 'KB', 'MB', 'GB', 'TB', 'PB'];
  const power = Math.min(units.length - 1, Math.max(0, Math.floor(Math.log2(Math.max(bytes, 1)) / 10)));
  const amount = bytes / 1024 ** power;
  return `${Number(amount.toFixed(amount < 100 ? 1 : 0))} ${units[power]}`;
}

/** HTCondor counts memory in megabytes, and disk in kilobytes. */
export const memoryInWords = (megabytes: number): string => sizeInWords(megabytes * 1024 ** 2);
export const diskInWords = (kilobytes: number): string => sizeInWords(kilobytes * 1024);

/** A length of time in its two largest units, such as "2 h 5 min". */
export function durationInWords(seconds: number): string {
  const whole = Math.max(0, Math.round(seconds));
  const pair = (large: number, unit: string, small: number, smallUnit: string): string =>
    `${Math.floor(large)} ${unit}${Math.floor(small) ? ` ${Math.floor(small)} ${smallUnit}` : ''}`;
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return pair(whole / 60, 'min', whole % 60, 's');
  if (whole < 86400) return pair(whole / 3600, 'h', (whole % 3600) / 60, 'min');
  return pair(whole / 86400, 'd', (whole % 86400) / 3600, 'h');
}

/** How long ago, in one unit, such as "5 minutes ago". */
export function ageInWords(seconds: number): string {
  if (seconds < 60) return 'just now';
  if (seconds < 3600) return `${plural(Math.floor(seconds / 60), 'minute')} ago`;
  if (seconds < 2 * 86400) return `${plural(Math.floor(seconds / 3600), 'hour')} ago`;
  return `${plural(Math.floor(seconds / 86400), 'day')} ago`;
}

const LONGEST_TEXT = 120;

export function shortened(text: string): string {
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
}

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const codeInHex = (code: number): string => `0x${(code >>> 0).toString(16).toUpperCase()}`;

/** By a unit's first letter. */
export const secondsPer: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86400 };

/** At most `most` entries, of which the last counts those left out: "a, b and 4 more". */
export function fewInWords(
  items: readonly string[],
  most: number,
  rest = (count: number): string => `${count} more`,
): string {
  return listInWords(items.length > most ? [...items.slice(0, most - 1), rest(items.length - most + 1)] : items);
}
