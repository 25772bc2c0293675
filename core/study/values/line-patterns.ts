// Patterns for one number of one line, that also fit that line as other runs print it.
import type { Range } from '../../text.ts';
import { cellsIn, delimiterOf, headerOf, isNumeric, numbersAt, numbersIn, type Delimiter } from './fields.ts';
import { isRow } from './sections.ts';

export interface LinePatterns {
  /** A `row` has no label but its key, so it needs a heading. */
  kind: 'labelled' | 'row' | 'cell';
  /** For every such line, whatever its numbers and its key. */
  general: string;
  /** For the lines with the same key: an id, a word, or the value in the first column. */
  keyed: { key: string; pattern: string; before: string }[];
  /** For this column of the rows around it, whatever their labels. */
  column?: string;
  /** Only the words next to the number. */
  loose?: string;
  /** The line that names a CSV file's columns. */
  header?: string;
  /** The words that name the number. */
  label: string;
}

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** `cells` are words, such as the case's name, in whose place other runs print another. */
function wordsPattern(text: string, cells: readonly string[]): string {
  const pieces = text.match(/[\p{L}\d_]+|\s+|([-.=*_])\1{2,}|[^]/gu) ?? [];
  const isWord = (piece: string = ''): boolean => /[\p{L}\d]/u.test(piece);
  return pieces
    .map((piece, place) => {
      if (/^\s/.test(piece)) {
        const partsWords = isWord(pieces[place - 1]) && isWord(pieces[place + 1]);
        return !partsWords ? '\\s*' : piece === ' ' ? ' ' : '\\s+';
      }
      // Leaders are as long as the number leaves room for.
      if (/^([-.=*_])\1{2,}$/.test(piece)) return `${escaped(piece[0]!)}+`;
      if (cells.includes(piece)) return '\\S+';
      return piece === '\uFFFD' ? '.' : escaped(piece);
    })
    .join('');
}

/** 41 is not 410, 41.5 or 41,5. */
const KEY_END = String.raw`(?![\d.]|,\d)`;

/** Without the parts that what follows them makes needless. */
const tidied = (pattern: string): string =>
  pattern
    .replaceAll(`${KEY_END}\\s*`, (own, at: number) => (/[a-z]/i.test(pattern[at + own.length] ?? '') ? '\\s*' : own))
    .replace(/(?<!\\)\\s\*(?=(?:\(\?:)?\\s[*+])|(?<!\\)\\[sb](?=(?:\(\?:)?\\s\+)/g, '');

/** Numbers that only spaces and punctuation part. */
function runsOf(line: string, numbers: readonly Range[]): Range[][] {
  const runs: Range[][] = [];
  for (const [place, number] of numbers.entries()) {
    const gap = place ? line.slice(numbers[place - 1]!.to, number.from) : 'none';
    if (/^[\s,;|()[\]]*$/.test(gap)) runs.at(-1)!.push(number);
    else runs.push([number]);
  }
  return runs;
}

/** The text, with a wildcard for each number but those `kept`. */
function textPattern(
  text: string,
  numbers: readonly Range[],
  kept: readonly Range[],
  cells: readonly string[],
): string {
  let [pattern, at] = ['', 0];
  for (const run of runsOf(text, numbers)) {
    const [first, last] = [run[0]!, run.at(-1)!];
    const key = kept.includes(first) ? `${escaped(text.slice(first.from, first.to))}${KEY_END}` : '';
    const isLeadingId = !text.slice(0, first.from).trim() && /^\d+$/.test(text.slice(first.from, first.to));
    const wildcard = run.length > 1 ? '.+?' : key ? '' : isLeadingId ? '\\d+' : '\\S+';
    pattern += `${wordsPattern(text.slice(at, first.from), cells)}\\s*${key}${wildcard}\\s*`;
    at = last.to;
  }
  return tidied(pattern + wordsPattern(text.slice(at), cells));
}

const HEADING_LENGTH = 100;

/** For a heading: up to its last word, or with `keepsNumber` up to its first number, which must then be the same. */
export function headingPattern(line: string, cells: readonly string[], keepsNumber: boolean = false): string {
  const numbers = numbersIn(line);
  const firstWord = line.search(/\p{L}/u);
  const key = keepsNumber ? numbers.find(({ from }) => from > firstWord) : undefined;
  const masked = numbers.reduce(
    (text, { from, to }) => text.slice(0, from) + ' '.repeat(to - from) + text.slice(to),
    line,
  );
  const words = [...masked.matchAll(/[\p{L}\d_]+\)?/gu)].filter(
    ({ index }, place) => !place || index < firstWord + HEADING_LENGTH,
  );
  const end = key?.to ?? (words.length ? words.at(-1)!.index + words.at(-1)![0].length : 0);
  const own = numbers.filter(({ to }) => to <= end);
  const pattern = tidied(`^\\s*${textPattern(line.slice(0, end), own, key ? [key] : [], cells)}`).replace(/\\s\*$/, '');
  // "for set TIP" is not "for set TIP2", and "STRESS" is not "STRESS RATIO".
  return key ? pattern : pattern + (line.slice(end).trim() ? (/\w$/.test(pattern) ? '\\b' : '') : '\\s*$');
}

const scaledUnit = /^ ?(?:[kMGTmµunp]?(?:Pa|Nm?|m|s|g|Hz|W|J|i?B|V|A)|min|h|[kp]si)(?![\p{L}\d]|\s*[=:])/u;
const STRICT_NUMBER = String.raw`[-+]?[\d.,]*\d\.?(?:[EeDd][-+]?\d+)?`;

/** Whether other numbers in the places of these would still have something between them. */
function staysApart(lines: readonly string[], index: number, run: readonly Range[]): boolean {
  const line = lines[index]!;
  const hasExponents = /\d[ed][-+]\d/i.test(line);
  const isSpacedOnce = (text: string): boolean => !/\S {2,}\S|\d-\d*\./.test(text);
  // Rows of differing lengths have no fields of fixed width.
  const isFree =
    isSpacedOnce(line.slice(run[0]!.from)) &&
    (/\(.*\d \S*\d.*\)/.test(line) ||
      [lines[index - 1] ?? '', lines[index + 1] ?? ''].some(
        (other) => isRow(other) && isSpacedOnce(other) && other.length !== line.length,
      ));
  return run.every(({ from, to }, place) => {
    const text = line.slice(from, to);
    const gap = place ? line.slice(run[place - 1]!.to, from) : /\s*$/.exec(line.slice(0, from))![0];
    if (!line.slice(0, from).trim() || /[^ ]/.test(gap) || (!place && /[(|[]\s*$/.test(line.slice(0, from))))
      return true;
    const room = gap.length + Number(/^[-+]/.test(text));
    // A number with an exponent grows only by its sign. Nastran prints 0.0 among such.
    if (/[ed]/i.test(text) || (hasExponents && /^0\.0$/.test(text))) return room > 1 || (isFree && gap !== '');
    return gap !== '' && (isFree || (/^\d+$/.test(text) && room > 2));
  });
}

/** For numbers that stay apart: so many fields, and then the value. `isKnown` says that the line's start singles it out. */
function plainFields(marks: string, turns: number, isKnown: boolean, isFirst: boolean): string {
  const [gap, rest] = marks ? [`[\\s${marks}]`, `[^\\s${marks}]`] : ['\\s', '\\S'];
  const field = isKnown && !marks ? '\\S+' : `[-+.\\d]${rest}*`;
  const skips = turns - 1 - Number(isFirst && turns > 1);
  const skipped = skips > 2 ? `(?:${gap}+${field}){${skips}}` : `${gap}+${field}`.repeat(skips);
  if (!isFirst) return `${skipped}${gap}+(${field})`;
  return turns > 1 ? `${gap}*${field}${skipped}${gap}+(${field})` : `${gap}*(${field})`;
}

/** For a run of numbers up to the chosen one. A repeated group keeps its last turn. */
function runPattern(
  line: string,
  run: readonly Range[],
  count: number,
  isLabelled: boolean,
  keys: number,
  isApart: boolean,
): string {
  const chosen = run[count - 1]!;
  const rest = line.slice(chosen.to);
  const gaps = run
    .slice(0, count + 1)
    .map(({ to }, place) => line.slice(to, place < count ? (run[place + 1]?.from ?? to + 1) : to));
  const marks = [...new Set(gaps.join('').match(/[,;|()[\]]/g))].join('').replace(/[[\]]/g, '\\$&');
  const texts = run.slice(0, count + 1).map(({ from, to }) => line.slice(from, to));
  const hasDecimalComma = texts.some((text) => text.includes(','));
  const gap = `\\s${hasDecimalComma ? marks.replace(',', '') : marks}`;
  const space = hasDecimalComma && marks.includes(',') ? `[${gap},]*` : gap === '\\s' ? '\\s*' : `[${gap}]*`;
  const ends = [gap === '\\s' ? gap : `[${gap}]`, '$', `(?<![EeDd])-\\d*${hasDecimalComma ? ',' : '\\.'}`];
  const touching = texts.filter(
    (_, place) => run[place + 1]?.from === run[place]!.to && /^[\d.]/.test(texts[place + 1] ?? ''),
  );
  if (touching.some((text) => /[ed]/i.test(text))) ends.push('(?<=[EeDd][-+]\\d\\d)\\d\\.');
  // Wide numbers fill their fields, and then only their decimals part them.
  const decimals = new Set(texts.flatMap((text) => /^[-+]?\d*\.(\d+)$/.exec(text)?.[1]!.length ?? []));
  if (decimals.size === 1 && gap === '\\s' && run.length > 1) ends.push(`(?<=\\.\\d{${[...decimals][0]}})\\d+\\.`);
  const field = (group: string): string => `${space}(${group}[-+.\\d][^${gap}*]*?)(?=${ends.join('|')})`;
  const times = (pattern: string, turns: number): string =>
    turns > 1 ? `(?:${pattern}){${turns}}` : turns ? pattern : '';
  const turns = count - keys;

  const unit = scaledUnit.exec(rest)?.[0].trim();
  const isSuffixed = count === run.length && /^[^\s,;|()[\]]/.test(rest) && !/^\.(?:\s|$)/.test(rest);
  if (isSuffixed) {
    // 1.5m and 900u are not on one scale, so the suffix must be the same.
    const suffix = /^\p{L}+|^[^]/u.exec(rest)![0];
    return `${times(field('?:'), turns - 1)}${space}(${STRICT_NUMBER})${wordsPattern(suffix, [])}${/[a-z]$/i.test(suffix) ? '\\b' : ''}`;
  }
  const sameUnit = unit ? `(?=\\s+${unit}\\b|\\s*$)` : '';
  if (run.length > 1 && isApart && !hasDecimalComma) {
    const head = line.slice(0, run[0]!.from);
    return plainFields(marks, turns, keys > 0 || /\p{L}/u.test(head), !keys && !/[\p{L}\d]\s+$/u.test(head)) + sameUnit;
  }
  if (run.length > 1) return times(field(''), turns) + sameUnit;
  // After = or :, a word such as "diverged" is the value too.
  return `\\s*(${isLabelled ? '' : '[-+.\\d]'}${/[()[\]|]/.test(marks) || /^[,;]\S/.test(rest) ? `[^${gap}]` : '\\S'}${isLabelled ? '+' : '*'})${sameUnit}`;
}

function cellPatterns(
  lines: readonly string[],
  index: number,
  chosen: Range,
  delimiter: Delimiter,
  parameters: readonly string[],
): LinePatterns {
  const line = lines[index]!;
  const cells = cellsIn(line, delimiter);
  const place = cells.findIndex(({ from }) => from === chosen.from);
  const header = headerOf(lines, index, delimiter);
  const mark = delimiter === '\t' ? '\\t' : delimiter;
  // A quoted cell may hold the delimiter. Among numbers, that is only ever a decimal comma.
  const isUnquoted =
    !line.includes('"') &&
    (delimiter !== ',' || /\d\.\d/.test(line)) &&
    cells.slice(0, place).every(({ from, to }) => isNumeric(line.slice(from, to)));
  const cell = isUnquoted ? `[^${mark}]*` : `(?:"[^"]*"|[^${mark}"])*`;
  const skip = (count: number): string => (count > 1 ? `(?:${cell}${mark}){${count}}` : count ? cell + mark : '');
  const anything = `${isUnquoted ? ` *(${cell})` : ` *("[^"]*"|[^${mark}]*)`}${place ? '' : mark}`;
  const nameAt = (at: number): string => (header ? header.slice(...boundsOf(cellsIn(header, delimiter)[at]!)) : '');
  const keys = cells.slice(0, place).map((cell) => line.slice(cell.from, cell.to));
  // A row may take several cells to name, as in "wing,upper".
  const keyCounts = [...keys.keys()].filter(
    (at) => at < 3 && (!at || /^\d*$/.test(keys[at]!) || !isNumeric(keys[at]!)),
  );
  return {
    kind: 'cell',
    general: `^${skip(place)}${header ? anything : ` *"?([-+.\\d][^${mark}"]*|)"? *(?:${mark}${place ? '|$' : ''})`}`,
    keyed: keyCounts.map((at) => {
      const own = keys.slice(0, at + 1);
      const start = own.map((key) => (parameters.includes(key) ? skip(1) : ` *"?${escaped(key)}"? *${mark}`)).join('');
      return { key: own.join(', '), pattern: `^${start}${skip(place - own.length)}${anything}`, before: nameAt(at) };
    }),
    header,
    label: nameAt(place) || (keys.findLast((key) => !isNumeric(key)) ?? ''),
  };
}

const boundsOf = ({ from, to }: Range): [number, number] => [from, to];

const LONGEST_HEAD = 240;
const MOST_KEYS = 3;

/** `chosen` is one of `numbersAt`. */
export function linePatterns(
  lines: readonly string[],
  index: number,
  chosen: Range,
  cells: readonly string[],
): LinePatterns {
  const delimiter = delimiterOf(lines, index);
  if (delimiter) return cellPatterns(lines, index, chosen, delimiter, cells);
  const line = lines[index]!;
  const numbers = numbersAt(lines, index);
  const run = runsOf(line, numbers).find((each) => each.some(({ from }) => from === chosen.from))!;
  const count = run.findIndex(({ from }) => from === chosen.from) + 1;
  const textOf = ({ from, to }: Range): string => line.slice(from, to);
  const head = line.slice(0, run[0]!.from);
  const earlier = numbers.filter(({ to }) => to <= head.length);
  const nearest = head.slice(Math.max(earlier.at(-1)?.to ?? 0, head.length - LONGEST_HEAD));
  const isLabelled = /[=:]\s*$/.test(head);
  const hasWords = /\p{L}/u.test(
    earlier.reduceRight((text, { from, to }) => text.slice(0, from) + text.slice(to), head),
  );
  const after = line.slice(run.at(-1)!.to, numbers[earlier.length + run.length]?.from);
  // As in "1234 nodes".
  const trailer = !hasWords && count === run.length && /^\s+\p{L}{3}/u.test(after) ? after.trim() : '';
  const isApart = staysApart(lines, index, run.slice(0, count + 1));
  const tail = (keys: number): string =>
    runPattern(line, run, count, isLabelled, keys, isApart) + (trailer && `\\s+${wordsPattern(trailer, cells)}`);
  // "CL 0.5" is not "CL2 0.7".
  const labelEnd = /[a-z]\d*\s+$/i.test(head) ? '\\b' : '\\s*';
  const start = (kept: Range[]): string =>
    `^\\s*${textPattern(head, earlier, kept, cells)}`.replace(/\\s\*$/, labelEnd);
  const loose = tidied(
    `${/^\w/.test(nearest) ? '\\b' : ''}${wordsPattern(nearest.replace(/^[\s,;]+/, ''), cells)}${tail(0)}`,
  );
  if (head.length > LONGEST_HEAD) return { kind: 'labelled', general: loose, keyed: [], label: nearest };

  const general = tidied(start([]) + tail(0));
  const ids = runsOf(line, earlier).flatMap(([first]) => (/^\d+$/.test(textOf(first!)) ? first! : []));
  const keyed = ids.slice(0, MOST_KEYS).map((id) => ({
    key: textOf(id),
    pattern: tidied(start([id]) + tail(0)),
    before: line.slice(0, id.from),
  }));
  const isInTable = [-1, 1].some((step) => isRow(lines[index + step] ?? ''));
  // A row may take two ids to name, as an element and its integration point.
  for (let keys = 1; keys < count && keys <= 2; keys++) {
    const texts = run.slice(0, keys).map(textOf);
    if ((hasWords || keys > 1 || !isInTable) && !texts.every((text) => /^\d+$/.test(text))) break;
    const isPlain = /^\\s\+|^\(\?:\\s\+/.test(tail(keys));
    const own = isPlain
      ? `\\s*${texts.map(escaped).join('\\s+')}`
      : texts.map((text) => `\\s*${escaped(text)}${KEY_END}`).join('');
    keyed.push({ key: texts.join(', '), pattern: tidied(start([]) + own + tail(keys)), before: head });
  }
  const word = /^\s*([^\s=:]+)\s+$/.exec(head)?.[1];
  if (word && hasWords && run.length > 1 && !keyed.length && isInTable) {
    return {
      kind: 'row',
      general: tidied(`^\\s*\\S+\\s${tail(0)}`),
      keyed: [{ key: word, pattern: general, before: '' }],
      label: word,
    };
  }
  const isBare = !trailer && !isLabelled && (!hasWords || /^\s*\d+\s+\w{1,3}\s+$/.test(head));
  return {
    kind: isBare ? 'row' : 'labelled',
    general,
    keyed,
    column: hasWords && !isLabelled && !earlier.length ? tidied(`^[^=:]*?[^\\s\\d]\\d*\\s${tail(0)}`) : undefined,
    loose: earlier.length && /\p{L}{2}/u.test(nearest) ? loose : undefined,
    label: isBare ? '' : trailer || (/\p{L}/u.test(nearest) ? nearest : head),
  };
}
