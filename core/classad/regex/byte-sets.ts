/** 256 flags, one for each byte. */
export type ByteSet = Uint8Array;

export function byteSet(pattern: RegExp): ByteSet {
  return Uint8Array.from({ length: 256 }, (_, byte) => Number(pattern.test(String.fromCharCode(byte))));
}

export const complement = (set: ByteSet): ByteSet => set.map((flag) => 1 - flag);

export function withBothCases(set: ByteSet): ByteSet {
  const both = set.slice();
  for (let upper = 65; upper <= 90; upper++) both[upper] = both[upper + 32] = set[upper]! | set[upper + 32]!;
  return both;
}

const sets = (patterns: Record<string, RegExp>): Map<string, ByteSet> =>
  new Map(Object.entries(patterns).map(([name, pattern]) => [name, byteSet(pattern)]));

export const anyByte = byteSet(/./s);

// prettier-ignore
export const escapeSets = sets({
  d: /\d/, D: /\D/, w: /\w/, W: /\W/, s: /[ \t-\r]/, S: /[^ \t-\r]/,
  h: /[ \t\xa0]/, H: /[^ \t\xa0]/, v: /[\n-\r\x85]/, V: /[^\n-\r\x85]/, N: /[^\n]/,
});

// prettier-ignore
export const posixSets = sets({
  alpha: /[A-Za-z]/, digit: /\d/, alnum: /[A-Za-z\d]/, upper: /[A-Z]/, lower: /[a-z]/, space: /[ \t-\r]/,
  blank: /[ \t]/, punct: /[!-/:-@[-`{-~]/, print: /[ -~]/, graph: /[!-~]/, cntrl: /[^ -~\x80-\xff]/,
  xdigit: /[\dA-Fa-f]/, word: /\w/, ascii: /[^\x80-\xff]/,
});
