// Finds the line ends that an e-mail or an editor put into long lines.
import { problemWith } from '../../classad/expression-text.ts';
import { commandTable } from '../../submit/command-table.ts';
import { parseDocument, type Command, type Queue, type Statement, type SubmitDocument } from '../../submit/document.ts';
import type { Edit, Range } from '../../text.ts';
import { meantName, written } from './support.ts';

/** One statement as it was meant. */
export interface Wrapped {
  /** The first of the lines that belong to the one above. */
  rest: Statement;
  range: Range;
  joins: Edit[];
}

/** `likely` is a line that HTCondor would read as it is, and is joined only in a file that is wrapped for sure. */
type Verdict = 'sure' | 'likely' | undefined;

/** No mail program wraps a line that is shorter. */
const NARROWEST = 60;
/** A telephone or a printed column may, and then no line of the file is longer. */
const NARROWEST_EVER = 40;
/** Past this, the lines are something else, such as a table that was pasted in the wrong place. */
const MOST_LINES = 200;

export const JOIN_LABEL = 'Join the wrapped lines';
export const wrappedInWords = (lines: number): string =>
  `${lines > 1 ? 'Several long lines were' : 'A long line was'} wrapped, as by an e-mail. HTCondor reads each piece by itself.`;

/** It has a fix of its own. */
export const FOREIGN_COMMENT = /^(?:\/\/|;|::|rem\s)/i;

const expressions =
  /^(?:requirements|rank|retry_until|require_gpus|leave_in_queue|noop_job|cron_\w+|deferral_time|(?:on_exit|periodic|request)_\w+|my\..*)$/;
const words = /^(?:arguments|environment|env|shell|batch_name|description)$|_(?:args|arguments)$/;

const isKnown = ({ key }: Command): boolean => commandTable.has(key) || key.startsWith('my.');
const isExpression = ({ key, value }: Command): boolean =>
  expressions.test(key) || (!commandTable.has(key) && /&&|\|\||[=!<>]=|^\(/.test(value));
const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
const widthWith = (width: number, next: string): number => width + 1 + /^\S*/.exec(next)![0].length;

function isInsideQuotes({ value }: Command): boolean {
  return count(value.replaceAll('\\"', ''), /"/g) % 2 === 1;
}

/** The value breaks off where none can end. */
function isUnfinished(command: Command): boolean {
  const { value } = command;
  const bare = value.replace(/"[^"]*"/g, '""');
  if (!value || isInsideQuotes(command) || count(bare, /[({]/g) > count(bare, /[)}]/g)) return true;
  return isExpression(command) ? /(?:[-+*/&|=<>?:,!(]|\bis(?:nt)?)$/i.test(value) : value.endsWith(',');
}

/** `ExitCode == 129` reads as a line that sets ExitCode to "= 129". */
const isComparison = (line: Statement): boolean =>
  line.kind === 'command' && /^(?:=|[?!]=)/.test(line.value) && (!isKnown(line) || !line.value.startsWith('= '));

/** Such as "output job.out" or "qeue 5": a mistake of its own. */
function isMistypedCommand(text: string): boolean {
  const name = /^(\w+)(?:\s*:\s|\s+[^\s=]|$)/.exec(text)?.[1];
  return name !== undefined && (/^q[ue]{2,5}$/i.test(name) || Boolean(meantName(name, commandTable.keys())));
}

class Finder {
  readonly #doc: SubmitDocument;
  readonly #hasEndif: boolean;
  readonly #takesLikely: boolean;
  /** Of the longest line that could have been broken and was not. */
  readonly #widest: number;
  readonly #narrowest: number;

  /** `sureBreaks` is how many an earlier look has found. */
  constructor(doc: SubmitDocument, sureBreaks: number) {
    this.#doc = doc;
    this.#takesLikely = sureBreaks > 0;
    this.#widest = doc.text
      .split('\n')
      .reduce((most, line) => (line.trim().includes(' ') ? Math.max(most, line.trimEnd().length) : most), 0);
    this.#narrowest = sureBreaks > 1 ? Math.max(NARROWEST_EVER, Math.min(NARROWEST, this.#widest)) : NARROWEST;
    this.#hasEndif = doc.statements.some(({ kind }) => kind === 'endif');
  }

  find(): Wrapped[] {
    const { statements, text } = this.#doc;
    const found: Wrapped[] = [];
    for (let index = 0; index < statements.length; index++) {
      const first = statements[index]!;
      let [whole, meant] = [first, written(this.#doc, first.range)];
      let wrapped = first.kind === 'queue' ? (this.#brokenList(first) ?? this.#brokenRows(first)) : undefined;
      for (let above = first; (wrapped?.joins.length ?? 0) < MOST_LINES; above = statements[++index]!) {
        const line = statements[index + 1];
        const verdict = line && this.#continues(whole, above, line, statements[index + 2]);
        if (!verdict || (verdict === 'likely' && !this.#takesLikely)) break;
        wrapped ??= { rest: line, range: { ...first.range }, joins: [] };
        wrapped.range.to = line.range.to;
        wrapped.joins.push({ from: above.range.to, to: line.range.from, insert: ' ' });
        meant += ` ${text.slice(line.range.from, line.range.to)}`;
        whole = parseDocument(meant).statements[0]!;
      }
      if (wrapped) found.push(wrapped);
    }
    return found;
  }

  /** Whether `line` is more of `whole`, which so far ends with `above`. */
  #continues(whole: Statement, above: Statement, line: Statement, below: Statement | undefined): Verdict {
    const text = written(this.#doc, line.range);
    const lineEnds = count(written(this.#doc, { from: above.range.to, to: line.range.from }), /\n/g);
    // Some mail programs put an empty line after every line.
    const isOpen = whole.kind === 'command' && whole.block === undefined && isUnfinished(whole);
    if (lineEnds > (isOpen || /^(?:&&|\|\||=)/.test(text) ? 2 : 1)) return undefined;
    // A comment has cut a continuation short, which has a fix of its own.
    if (/\n\s*#.*$/.test(written(this.#doc, above.range))) return undefined;
    if (whole.kind === 'invalid') return this.#isNameOf(whole, above, line) ? 'sure' : undefined;
    if (below && this.#isNameOf(line, line, below)) return undefined;
    if (FOREIGN_COMMENT.test(text) && !isOpen) return undefined;

    const wasFull = this.#wasFull(above, text);
    if (whole.kind === 'comment') return this.#continuesComment(line, text, wasFull);
    if (whole.kind === 'queue') return line.kind === 'invalid' ? continuesQueue(whole, text, wasFull) : undefined;
    if (whole.kind !== 'command' || whole.block !== undefined) return undefined;
    if (line.kind === 'command' && !isComparison(line)) return this.#continuesWords(whole, line, wasFull);
    if (!this.#isUnreadable(line)) return undefined;
    return continuesValue(whole, text, wasFull);
  }

  /** A command's name alone, with its = on the next line. */
  #isNameOf(whole: Statement, above: Statement, line: Statement): boolean {
    const isName = whole === above && /^\+?[\w.]+$/.test(written(this.#doc, whole.range));
    return isName && whole.kind === 'invalid' && /^=(?![=?!])/.test(written(this.#doc, line.range));
  }

  /** Whether the first word of `text` would have made the line above long enough to be wrapped. */
  #wasFull({ range }: Statement, text: string): boolean {
    const width = range.to - this.#doc.text.lastIndexOf('\n', range.to - 1) - 1;
    return widthWith(width, text) > this.#narrowest;
  }

  /** Prose may start with a word that HTCondor knows, as "if the solver fails" and "queue is full" do. */
  #isUnreadable(line: Statement): boolean {
    if (line.kind === 'queue') return line.source.kind === 'none' && /^[a-z][^$]*$/i.test(line.count);
    if (['if', 'elif', 'else'].includes(line.kind)) return !this.#hasEndif;
    return (line.kind === 'invalid' && !line.message.includes('never closed')) || isComparison(line);
  }

  #continuesComment(line: Statement, text: string, wasFull: boolean): Verdict {
    if (this.#isUnreadable(line)) {
      const isCommand = (line.kind === 'invalid' && /^[^(&|]*=/.test(text)) || isMistypedCommand(text);
      const isProse = /^(?:\S+\s+){2}/.test(text) || text.endsWith('.');
      return !isCommand || (wasFull && (isProse || !isMistypedCommand(text))) ? 'sure' : undefined;
    }
    return line.kind === 'command' && wasFull && this.#isUnused(line) ? 'likely' : undefined;
  }

  /** The rest of a program's arguments may read as a command, as `cpus=4 interactive` does. */
  #continuesWords(whole: Command, line: Command, wasFull: boolean): Verdict {
    const isSpaced = (command: Command): boolean => /\s/.test(this.#doc.text[command.nameRange.to] ?? ' ');
    if (isInsideQuotes(whole)) {
      const isOwnCommand = isKnown(line) && isSpaced(line) && !isInsideQuotes(line);
      return isOwnCommand || !(isInsideQuotes(line) || wasFull) ? undefined : 'sure';
    }
    if (isSpaced(line) || !words.test(whole.key)) return undefined;
    if (/^[-/]/.test(line.name)) return 'sure';
    if (!wasFull || line.name.startsWith('+')) return undefined;
    if (this.#isUnused(line)) return isSpaced(whole) ? 'sure' : 'likely';
    return isSpaced(whole) && isKnown(line) ? 'likely' : undefined;
  }

  #isUnused(line: Command): boolean {
    const name = line.name.replace(/\W/g, '.');
    const isUsed = new RegExp(`(?:(?<!ENV)\\(|defined\\s+)${name}\\b`, 'i').test(this.#doc.text);
    return !isUsed && !isKnown(line) && !/^request_/.test(line.key) && !meantName(line.name, commandTable.keys());
  }

  /** `queue x in (a, b` with `c)` below. HTCondor looks for that bracket only at the start of a line. */
  #brokenList(queue: Queue): Wrapped | undefined {
    if (!queue.continues || !queue.fault || queue.source.kind === 'rows') return undefined;
    const list = /^[^]*?\)(?=[ \t\r]*(?:\n|$))/.exec(written(this.#doc, queue.range))?.[0];
    const joins = [...(list ?? '').matchAll(/(?<!\s)\s*\n\s*/g)].map(({ index, 0: gap }) => ({
      from: queue.range.from + index,
      to: queue.range.from + index + gap.length,
      insert: ' ',
    }));
    return joins.length ? { rest: queue, range: { ...queue.range }, joins } : undefined;
  }

  /** Each piece of a row would run as a job. Below a full line, it lacks the indent or the commas of the whole rows. */
  #brokenRows(queue: Queue): Wrapped | undefined {
    if (!queue.continues || queue.source.kind !== 'rows') return undefined;
    const lines = [...written(this.#doc, queue.range).matchAll(/(?<=\n).*\S/g)].slice(0, -1);
    const mark = [/^\s/, ...(queue.variables[1] ? [/,/] : [])].find((each) => each.test(lines[0]?.[0] ?? ''));
    if (!mark) return undefined;
    const joins: Edit[] = [];
    for (const [place, { 0: line, index }] of lines.entries()) {
      if (mark.test(line) || line.startsWith('#')) continue;
      const above = lines[place - 1]!;
      // Rows that were typed unevenly, and not wrapped.
      if (widthWith(above[0].length, line) <= Math.max(this.#narrowest, this.#widest)) return undefined;
      joins.push({ from: queue.range.from + above.index + above[0].length, to: queue.range.from + index, insert: ' ' });
    }
    // One short row below the longest is as likely a slip.
    const isWrapped = joins.length > (this.#takesLikely ? 0 : 1);
    return isWrapped ? { rest: queue, range: { ...queue.range }, joins } : undefined;
  }
}

function continuesQueue({ text: header, source, continues }: Queue, text: string, wasFull: boolean): Verdict {
  if (continues) return undefined;
  const isUnfinished = /(?:,|\b(?:in|from|matching|files|dirs))$/i.test(header) || (!header && /^\d+$/.test(text));
  const startsSource = source.kind === 'none' && /(?:^|\s)(?:in|from|matching)\b/i.test(text);
  return isUnfinished || (header && startsSource) || (wasFull && source.kind !== 'none') ? 'sure' : undefined;
}

function continuesValue(whole: Command, text: string, wasFull: boolean): Verdict {
  const { key, value } = whole;
  if (isUnfinished(whole)) return value || wasFull || !isMistypedCommand(text) ? 'sure' : undefined;
  if (isExpression(whole)) {
    const isOperator = /^(?:[-+*/&|=<>?:!,)]|is(?:nt)?\b|[KMGT]B?$)/i.test(text);
    return isOperator || !problemWith(`${value} ${text}`) ? 'sure' : undefined;
  }
  if (commandTable.get(key)?.values) return undefined;
  if (wasFull) return 'sure';
  const isList = words.test(key) || /\s/.test(value) || /^[,(]/.test(text) || /^[^\s\\/]+[\\/]/.test(text);
  return isList && !isMistypedCommand(text) ? 'sure' : undefined;
}

export function wrappedLines(doc: SubmitDocument): Wrapped[] {
  const sureBreaks = new Finder(doc, 0).find().flatMap(({ joins }) => joins).length;
  return sureBreaks ? new Finder(doc, sureBreaks).find() : [];
}
