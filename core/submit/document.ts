import type { Range } from '../text.ts';
import { commandKey } from './commands.ts';
import { LineReader, rangeIn, trimSpace, type LogicalLine } from './lines.ts';
import { parseQueueHeader, withLines, type QueueHeader } from './queue-header.ts';
import { limits } from './refusal.ts';

interface Located {
  /** From its first to its last visible character, over all of its lines. */
  range: Range;
  line: number;
}

export interface Comment extends Located {
  kind: 'comment';
  /** What follows the #. */
  text: string;
}

/** `name = value`: a submit command, a macro of the user's own, or a job attribute. */
export interface Command extends Located {
  kind: 'command';
  name: string;
  nameRange: Range;
  /** Lower case, with `+A` as `my.a` and aliases resolved. */
  key: string;
  /** With continuations joined and macros unexpanded. */
  value: string;
  valueRange: Range;
  /** The tag of a `name @=tag` block. */
  block?: string;
}

/** The header is read as written. Expansion reads it again, once its macros are replaced. */
export interface Queue extends Located, QueueHeader {
  kind: 'queue';
  /** What follows the word `queue` on its own line. */
  text: string;
  /** The lines between the brackets, less comments. */
  lines: string[];
  /** There are too many, and this one stands for the whole file. */
  isPastLimit?: true;
}

export interface Conditional extends Located {
  kind: 'if' | 'elif' | 'else' | 'endif';
  condition: string;
}

/** `word options : value`. */
export interface Directive extends Located {
  kind: 'include' | 'use' | 'error' | 'warning';
  options: string;
  value: string;
  valueRange: Range;
}

/** A line that condor_submit can't read. */
export interface Invalid extends Located {
  kind: 'invalid';
  message: string;
}

export type Statement = Comment | Command | Queue | Conditional | Directive | Invalid;

/** The text itself, and where everything is in it. Blank lines are no statements. */
export interface SubmitDocument {
  text: string;
  eol: '\n' | '\r\n';
  statements: Statement[];
}

function invalid({ range, line }: Located, message: string): Invalid {
  return { kind: 'invalid', range, line, message };
}

function readQueue(source: LogicalLine, reader: LineReader): Queue {
  const start = 'queue'.length;
  const header = parseQueueHeader(source.text.slice(start), true);
  const place = (range: Range): Range => rangeIn(source, start + range.from, start + range.to);
  const queue: Queue = {
    ...header,
    kind: 'queue',
    range: { ...source.range },
    line: source.line,
    text: trimSpace(source.text.slice(start)),
    lines: [],
    countRange: place(header.countRange),
    variablesRange: place(header.variablesRange),
    sourceRange: place(header.sourceRange),
  };
  if (!header.continues) return queue;
  let row = reader.next('row');
  for (; row; row = reader.next('row')) {
    if (row.range.to > row.range.from) queue.range.to = queue.sourceRange.to = row.range.to;
    if (row.text.startsWith(')')) break;
    if (!row.text.startsWith('#')) queue.lines.push(row.text);
  }
  if (!row) queue.fault = 'The list is never closed. End it with a ) at the start of a line of its own.';
  queue.source = withLines(header.source, queue.lines);
  return queue;
}

function readBlock(opening: Command, reader: LineReader): Statement {
  const tag = opening.value;
  const lines: LogicalLine[] = [];
  for (let next = reader.next('statement'); next; next = reader.next('statement')) {
    if (next.text === `@${tag}`) {
      const valueRange = { from: (lines[0] ?? next).range.from, to: lines.at(-1)?.range.to ?? next.range.from };
      const range = { from: opening.range.from, to: next.range.to };
      return { ...opening, range, value: lines.map((line) => line.text).join('\n'), valueRange, block: tag };
    }
    if (next.text && !next.text.startsWith('#')) lines.push(next);
  }
  const range = { from: opening.range.from, to: (lines.at(-1) ?? opening).range.to };
  return invalid({ range, line: opening.line }, `This block is never closed. End it with a line that says @${tag}.`);
}

function readStatement(source: LogicalLine, reader: LineReader): Statement {
  const { text, range, line } = source;
  if (text.startsWith('#')) return { kind: 'comment', range, line, text: text.slice(1) };

  const conditional = /^:?(if|elif|else|endif)(?:[ \t]|$)/i.exec(text);
  if (conditional) {
    const kind = conditional[1]!.toLowerCase() as Conditional['kind'];
    return { kind, range, line, condition: trimSpace(text.slice(conditional[0].length)) };
  }
  if (/^queue(?:[ \t\v\f\r]|$)/i.test(text)) return readQueue(source, reader);

  const valueAfter = (head: string): { value: string; valueRange: Range } => ({
    value: text.slice(head.length),
    valueRange: rangeIn(source, head.length, text.length),
  });
  const directive = /^@?(include|use|error|warning)(?:[ \t]([^:=@]*))?:[ \t]*/i.exec(text);
  if (directive) {
    const kind = directive[1]!.toLowerCase() as Directive['kind'];
    return { kind, range, line, options: trimSpace(directive[2] ?? ''), ...valueAfter(directive[0]) };
  }

  const assignment = /^([^ \t\v\f\r=:]*)(?:[ \t\v\f\r]+(@?)|)=[ \t\v\f\r]*/.exec(text);
  if (!assignment)
    return invalid(source, 'Write this line as "name = value", or start it with # to make it a comment.');
  const name = assignment[1]!;
  const isAttribute = /^[+-]/.test(name) && !assignment[2];
  if (!(isAttribute || name.includes('$(') || /^[\w./]+$/.test(name)) || /^queue$/i.test(name)) {
    return invalid(source, `"${name}" cannot be a name. Use only the letters A to Z, digits, _ and full stops.`);
  }
  const nameRange = rangeIn(source, 0, name.length);
  const command: Command = {
    kind: 'command',
    range,
    line,
    name,
    nameRange,
    key: commandKey(name),
    ...valueAfter(assignment[0]),
  };
  return assignment[2] ? readBlock(command, reader) : command;
}

/** Found without parsing, since merely to read such a file takes seconds. */
function queuePastLimit(text: string): Queue | undefined {
  const [found] = text.matchAll(/^[ \t]*queue(?!\S).*/gim).drop(limits.queueStatements);
  if (!found) return undefined;
  const range = { from: found.index, to: found.index + found[0].length };
  const line = text.slice(0, range.from).split('\n').length;
  return { ...parseQueueHeader('', true), kind: 'queue', range, line, text: '', lines: [], isPastLimit: true };
}

export function parseDocument(text: string): SubmitDocument {
  if (!text.includes('\n') && text.trim().includes('\r')) {
    const message =
      'The lines of this file end in a bare carriage return, as on old Macs, so HTCondor sees one long line. Save it with Windows or Unix line ends.';
    return { text, eol: '\n', statements: [invalid({ range: { from: 0, to: text.length }, line: 1 }, message)] };
  }
  const eol = text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
  const excess = queuePastLimit(text);
  if (excess) return { text, eol, statements: [excess] };
  const reader = new LineReader(text);
  const statements: Statement[] = [];
  for (let line = reader.next('statement'); line; line = reader.next('statement')) {
    if (trimSpace(line.text)) statements.push(readStatement(line, reader));
  }
  return { text, eol, statements };
}
