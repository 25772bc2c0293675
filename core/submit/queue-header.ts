import type { Range } from '../text.ts';
import { splitWords, trimSpace } from './lines.ts';

export interface Slice {
  start?: number;
  end?: number;
  step?: number;
}

export type QueueSource =
  | { kind: 'none' }
  | { kind: 'list'; items: string[] }
  | { kind: 'rows'; rows: string[] }
  | { kind: 'file'; path: string }
  | { kind: 'command'; command: string }
  | { kind: 'matching'; only: 'files' | 'dirs' | 'any' | undefined; patterns: string[] };

/** What follows the word `queue`. */
export interface QueueHeader {
  /** As written, and empty where there is none, which means 1. */
  count: string;
  countRange: Range;
  /** As written. With a source and no names, the variable is `Item`. */
  variables: string[];
  variablesRange: Range;
  slice?: Slice;
  /** The options of version 25's `from table(...)`. */
  table?: string;
  source: QueueSource;
  sourceRange: Range;
  /** The items go on in the following lines, up to one that starts with a closing bracket. */
  continues: boolean;
  /** Why condor_submit can't read it. */
  fault?: string;
}

/** Where the variable names start in the text before the keyword; what precedes them is the count. */
function variablesStart(text: string): number {
  let start = text.length;
  while (start > 0) {
    let index = start;
    while (index > 0 && /\d/.test(text[index - 1]!)) index--;
    if (index === 0 || !(index < start ? /[a-z]/i : /[a-z,_.\s]/i).test(text[index - 1]!)) break;
    start = index - 1;
  }
  return start;
}

function trimmedRange(text: string, from: number, to: number): Range {
  const part = trimSpace(text.slice(from, to));
  const start = part ? text.indexOf(part, from) : from;
  return { from: start, to: start + part.length };
}

/** Ranges are within `text`. `tables` says whether `from table` is known, as it is to version 25. */
export function parseQueueHeader(text: string, tables: boolean): QueueHeader {
  const keyword = /(?<=^|[\s(])(in|from|matching)(?=[\s(])/i.exec(text);
  const before = trimmedRange(text, 0, keyword?.index ?? text.length);
  const split = keyword ? variablesStart(text.slice(0, before.to)) : before.to;
  const countRange = trimmedRange(text, 0, split);
  const header: QueueHeader = {
    count: text.slice(countRange.from, countRange.to),
    countRange,
    variables: splitWords(text.slice(split, before.to)),
    variablesRange: trimmedRange(text, split, before.to),
    source: { kind: 'none' },
    sourceRange: { from: text.length, to: text.length },
    continues: false,
  };
  if (!keyword) return header;

  const mode = keyword[0].toLowerCase();
  let rest = trimSpace(text.slice(keyword.index + mode.length));
  let only: 'files' | 'dirs' | 'any' | undefined;
  for (;;) {
    const qualifier = /^(files|dirs|any)(?=[\s(])/i.exec(rest);
    const table = tables && mode === 'from' ? /^table(?:\(([^)]*)\)|(?=\s))/i.exec(rest) : null;
    const slice = /^\[\s*([+-]?\d+)?(?::\s*([+-]?\d+)?(?::\s*([+-]?\d+)?)?)?\]/.exec(rest);
    if (qualifier) {
      if (mode !== 'matching' || only) header.fault = `"${qualifier[0]}" belongs only once, right after "matching".`;
      only = qualifier[0].toLowerCase() as typeof only;
    } else if (table) header.table = table[1] ?? '';
    else if (slice) {
      const [start, end, step] = slice.slice(1).map((bound) => (bound === undefined ? undefined : Number(bound)));
      header.slice = { start, end, step };
      if (step === 0) header.fault = 'The step of a slice cannot be 0.';
    } else {
      if (rest.startsWith('[')) header.fault = 'Write a slice as [start:end] or [start:end:step], in whole numbers.';
      break;
    }
    rest = trimSpace(rest.slice((qualifier ?? table ?? slice)![0].length));
  }

  const end = trimmedRange(text, 0, text.length).to;
  header.sourceRange = { from: end - rest.length, to: end };
  const closed = rest.startsWith('(') && rest.endsWith(')');
  if (closed) rest = rest.slice(1, -1);
  header.continues = rest.startsWith('(');
  rest = trimSpace(header.continues ? rest.slice(1) : rest);
  if (mode === 'in') header.source = { kind: 'list', items: splitWords(rest) };
  else if (mode === 'matching') header.source = { kind: 'matching', only, patterns: splitWords(rest) };
  else if (header.continues || closed) header.source = { kind: 'rows', rows: rest || !header.continues ? [rest] : [] };
  else if (rest.endsWith('|')) header.source = { kind: 'command', command: trimSpace(rest.slice(0, -1)) };
  else header.source = { kind: 'file', path: rest };
  return header;
}

/** The source with the lines that followed its opening bracket. */
export function withLines(source: QueueSource, lines: readonly string[]): QueueSource {
  if (source.kind === 'rows') return { ...source, rows: source.rows.concat(lines) };
  if (source.kind === 'list') return { ...source, items: source.items.concat(lines.flatMap(splitWords)) };
  if (source.kind === 'matching') return { ...source, patterns: source.patterns.concat(lines.flatMap(splitWords)) };
  return source;
}
