/** A span of text in UTF-16 offsets, `to` excluded. */
export interface Range {
  from: number;
  to: number;
}

/** A replacement. The edits in one list never overlap, and all refer to the text before any of them. */
export interface Edit extends Range {
  insert: string;
}

export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = '';
  let position = 0;
  for (const edit of edits.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    result += text.slice(position, edit.from) + edit.insert;
    position = edit.to;
  }
  return result + text.slice(position);
}

/** The smallest single edit that turns one text into the other. */
export function editBetween(before: string, after: string): Edit {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  let end = 0;
  while (end < shorter - start && before[before.length - 1 - end] === after[after.length - 1 - end]) end++;
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}

/** HTCondor ignores case in the names of commands, macros, attributes and machines. */
export const sameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** One spelling for texts that differ only in case, or in how their accents are encoded. */
export const folded = (text: string): string => text.normalize().toLowerCase();

/** The first spelling of each name. */
export const distinctNames = (names: readonly string[]): string[] =>
  Array.from(Map.groupBy(names, (name) => name.toLowerCase()).values(), ([first]) => first!);

export const textAt = ({ text }: { text: string }, { from, to }: Range): string => text.slice(from, to);

export const isWithin = (inner: Range, outer: Range): boolean => inner.from >= outer.from && inner.to <= outer.to;
