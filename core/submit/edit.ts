import { applyEdits, editBetween, type Edit, type Range } from '../text.ts';
import { commandKey, macroName } from './commands.ts';
import {
  parseDocument,
  type Command,
  type Comment,
  type Queue,
  type Statement,
  type SubmitDocument,
} from './document.ts';
import { trimSpace } from './lines.ts';

/** The order in which people write commands. A new one goes after the nearest earlier one that the file has. */
const customaryOrder =
  `universe container_image docker_image executable transfer_executable arguments environment getenv
  initialdir input output error log should_transfer_files when_to_transfer_output transfer_input_files
  transfer_output_files transfer_output_remaps preserve_relative_paths request_cpus request_memory
  my.firstrequestmemory my.mostrequestmemory request_disk request_gpus requirements rank max_retries retry_until
  success_exit_code my.perchsuccesscodes on_exit_hold on_exit_hold_reason on_exit_hold_subcode on_exit_remove
  periodic_hold periodic_hold_reason periodic_hold_subcode periodic_release periodic_remove
  notification notify_user`.split(/\s+/);

function customaryPlace(key: string): number {
  const place = customaryOrder.indexOf(key);
  return place < 0 ? customaryOrder.length : place;
}

export function lineStart(text: string, offset: number): number {
  const start = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
  return start === 0 && text.startsWith('\uFEFF') ? 1 : start;
}

/** The whole lines that a range touches, with the last one's line end. */
export function wholeLines(text: string, range: Range): Range {
  const end = text.indexOf('\n', range.to);
  return { from: lineStart(text, range.from), to: end < 0 ? text.length : end + 1 };
}

/** The statements before the first queue statement. */
export function preamble(doc: SubmitDocument): Statement[] {
  const end = doc.statements.findIndex((statement) => statement.kind === 'queue');
  return end < 0 ? doc.statements : doc.statements.slice(0, end);
}

/** The offset of a line start where a new command is in force for the first job, whatever comes before. */
function placeFor(doc: SubmitDocument, key: string): number {
  const before = preamble(doc);
  let depth = 0;
  let floor: Statement | undefined;
  let last: Statement | undefined;
  let neighbour: Command | undefined;
  for (const statement of before) {
    if (statement.kind === 'if') depth++;
    if (statement.kind === 'endif') depth = Math.max(0, depth - 1);
    if (depth > 0 || statement.kind === 'comment' || statement.kind === 'invalid') continue;
    last = statement;
    if (statement.kind !== 'command') {
      // An include or a conditional might set the same command, so stay below it.
      floor = statement;
      neighbour = undefined;
    } else if (customaryPlace(statement.key) < customaryPlace(key)) {
      if (!neighbour || customaryPlace(statement.key) >= customaryPlace(neighbour.key)) neighbour = statement;
    }
  }
  const after = customaryPlace(key) === customaryOrder.length ? last : (neighbour ?? floor);
  const endsInBackslash = after && doc.text[after.range.to - 1] === '\\';
  if (after && !endsInBackslash) return wholeLines(doc.text, after.range).to;
  let index = endsInBackslash
    ? doc.statements.indexOf(after)
    : doc.statements.findIndex((statement) => statement.kind !== 'comment');
  if (index < 0) return doc.text.length;
  const above = doc.statements[index - 1];
  if (above?.kind === 'comment' && /^\s*perch:/.test(above.text)) index--;
  return lineStart(doc.text, doc.statements[index]!.range.from);
}

/** `name = value`, spaced like the file's other commands. */
function commandLine(doc: SubmitDocument, name: string, value: string): string {
  const styles = doc.statements
    .filter((statement) => statement.kind === 'command')
    .filter((command) => command.value && command.block === undefined)
    .slice(0, 50)
    .map((command) => ({ name: command.name, gap: doc.text.slice(command.nameRange.to, command.valueRange.from) }));
  const mostly = (test: (style: (typeof styles)[number]) => boolean): boolean =>
    styles.filter(test).length * 2 > styles.length;
  if (mostly((style) => style.gap === '=')) return `${name}=${value}`;
  const columnOf = (style: (typeof styles)[number]): number => style.name.length + style.gap.indexOf('=');
  const padded = styles.find((style) => /^ {2,}=/.test(style.gap));
  const column = padded && mostly((style) => columnOf(style) === columnOf(padded)) ? columnOf(padded) : 0;
  return `${`${name} `.padEnd(column)}=${value && ' '}${value}`;
}

type Texts = Record<string, string | undefined>;

function assignments(doc: SubmitDocument, name: string): Command[] {
  const key = commandKey(name);
  return preamble(doc).filter(
    (statement): statement is Command => statement.kind === 'command' && statement.key === key,
  );
}

/** The assignment in force for the first job. A command's main name beats its aliases, wherever they stand. */
export function findCommand(doc: SubmitDocument, name: string): Command | undefined {
  const all = assignments(doc, name);
  return all.findLast((command) => macroName(command.name) === command.key) ?? all.at(-1);
}

export function commandValue(doc: SubmitDocument, name: string): string | undefined {
  return findCommand(doc, name)?.value;
}

export function findQueue(doc: SubmitDocument): Queue | undefined {
  return doc.statements.find((statement) => statement.kind === 'queue');
}

const hintStart = /^\s*perch:/;

function hintAbove(doc: SubmitDocument, command: Command): Comment | undefined {
  const above = doc.statements[doc.statements.indexOf(command) - 1];
  return above?.kind === 'comment' && above.line === command.line - 1 && hintStart.test(above.text) ? above : undefined;
}

/** The text of the `# perch:` comment on the line above a command. */
export function hintFor(doc: SubmitDocument, name: string): string | undefined {
  const command = findCommand(doc, name);
  return command && hintAbove(doc, command)?.text.replace(hintStart, '').trim();
}

const oneLine = (text: string): string =>
  text
    .split(/[\r\n]+/)
    .map(trimSpace)
    .filter(Boolean)
    .join(' ');
const hintLine = (hint: string): string => `# perch: ${oneLine(hint)}`;

/** A value can neither start another statement nor swallow the next. */
export function safeValue(value: string): string {
  return oneLine(value).replace(/\\$/, '\\$(NIL)');
}

function replace(doc: SubmitDocument, range: Range, text: string): Edit[] {
  const { from, to, insert } = editBetween(doc.text.slice(range.from, range.to), text);
  return from === to && !insert ? [] : [{ from: range.from + from, to: range.from + to, insert }];
}

export function changeValue(doc: SubmitDocument, command: Command, value: string): Edit[] {
  if (value === command.value) return [];
  const safe = safeValue(value);
  if (command.block !== undefined) return replace(doc, command.range, commandLine(doc, command.name, safe));
  const range = { from: command.valueRange.from, to: command.range.to };
  if (!command.value) {
    const equals = doc.text.indexOf('=', command.nameRange.to);
    const space = safe && equals > command.nameRange.to ? ' ' : '';
    if (space && doc.text[equals + 1] === ' ' && range.to === equals + 1) {
      return [{ from: equals + 2, to: equals + 2, insert: safe }];
    }
    return replace(doc, { from: equals + 1, to: range.to }, space + safe);
  }
  return replace(doc, range, keepingLineBreaks(doc.text.slice(range.from, range.to), command.value, safe));
}

/** The new value, laid out over the same continuation lines as the old one wherever the two agree. */
function keepingLineBreaks(written: string, before: string, after: string): string {
  const parts = written.split(/(\\[ \t\r]*\n[ \t]*)/);
  if (parts.length === 1 || parts.filter((_, index) => index % 2 === 0).join('') !== before) return after;
  const change = editBetween(before, after);
  let result = '';
  let copied = 0;
  let offset = 0;
  for (let index = 1; index < parts.length; index += 2) {
    offset += parts[index - 1]!.length;
    if (offset > change.from && offset < change.to) continue;
    const at = offset <= change.from ? offset : offset + after.length - before.length;
    // A line that starts with a space or # would not read back.
    if (at <= copied || at >= after.length || /[\s#]/.test(after[at]!)) continue;
    result += after.slice(copied, at) + parts[index];
    copied = at;
  }
  return result + after.slice(copied);
}

export const removal = (doc: SubmitDocument, range: Range): Edit => ({ ...wholeLines(doc.text, range), insert: '' });

function changeHint(doc: SubmitDocument, command: Command, hint: string | undefined): Edit[] {
  const comment = hintAbove(doc, command);
  if (comment) return hint === undefined ? [removal(doc, comment.range)] : replace(doc, comment.range, hintLine(hint));
  const from = lineStart(doc.text, command.range.from);
  return hint === undefined ? [] : [{ from, to: from, insert: hintLine(hint) + doc.eol }];
}

export function removeCommand(doc: SubmitDocument, command: Command): Edit[] {
  return [...changeHint(doc, command, undefined), removal(doc, command.range)];
}

export function insertLines(doc: SubmitDocument, at: number, lines: string[]): Edit {
  const last = doc.statements.at(-1);
  // An empty line ends a continuation that the file leaves open.
  const isOpen =
    last && last.kind !== 'comment' && at >= last.range.to && /^\\[^\n]*\n?$/.test(doc.text.slice(last.range.to - 1));
  const text = (isOpen ? doc.eol : '') + lines.join(doc.eol);
  const isLineStart = lineStart(doc.text, at) === at;
  return { from: at, to: at, insert: isLineStart ? text + doc.eol : doc.eol + text };
}

/** Undefined removes a command, with its hint and any earlier assignment that would come into force. */
export function setCommands(doc: SubmitDocument, values: Texts, hints: Texts = {}): Edit[] {
  const changes: Edit[] = [];
  const added = new Map<number, string[]>();
  const hintByKey = new Map(Object.entries(hints).map(([name, hint]) => [commandKey(name), hint]));
  const wanted = new Map<string, { name: string; value: string | undefined }>();
  for (const name of Object.keys(hints)) wanted.set(commandKey(name), { name, value: commandValue(doc, name) });
  for (const [name, value] of Object.entries(values)) wanted.set(commandKey(name), { name, value });

  for (const [key, { name, value }] of [...wanted].sort(([a], [b]) => customaryPlace(a) - customaryPlace(b))) {
    const command = findCommand(doc, name);
    const hint = hintByKey.get(key);
    if (value === undefined) {
      changes.push(...assignments(doc, name).flatMap((each) => removeCommand(doc, each)));
    } else if (command) {
      if (hintByKey.has(key)) changes.push(...changeHint(doc, command, hint));
      changes.push(...changeValue(doc, command, value));
    } else {
      const at = placeFor(doc, key);
      const lines = [...(hint === undefined ? [] : [hintLine(hint)]), commandLine(doc, name, safeValue(value))];
      added.set(at, [...(added.get(at) ?? []), ...lines]);
    }
  }
  const insertions = [...added].map(([at, lines]) => insertLines(doc, at, lines));
  // At one offset, new lines precede the next command's hint, but follow a value that ends an unfinished last line.
  const order = (edit: Edit): number => (insertions.includes(edit) ? (edit.insert.startsWith(doc.eol) ? 1 : -1) : 0);
  return [...insertions, ...changes].sort((a, b) => a.from - b.from || order(a) - order(b) || a.to - b.to);
}

export function setCommand(doc: SubmitDocument, name: string, value: string | undefined): Edit[] {
  return setCommands(doc, { [name]: value });
}

/** Replaces the first queue statement, or adds one. `text` may start with the word `queue`, and may span lines. */
export function setQueue(doc: SubmitDocument, text: string): Edit[] {
  const rest = trimSpace(text.replace(/^\s*queue(?=\s|$)/i, '')).replace(/\r?\n/g, doc.eol);
  const queue = findQueue(doc);
  const word = (queue && /^queue/i.exec(doc.text.slice(queue.range.from, queue.range.to))?.[0]) ?? 'queue';
  const statement = rest ? `${word} ${rest}` : word;
  return queue ? replace(doc, queue.range, statement) : [insertLines(doc, doc.text.length, [statement])];
}

export const edited = (doc: SubmitDocument, edits: readonly Edit[]): SubmitDocument =>
  parseDocument(applyEdits(doc.text, edits));

/** The one edit, or none, that gives the document this text. */
export const editsTo = (doc: SubmitDocument, text: string): Edit[] =>
  text === doc.text ? [] : [editBetween(doc.text, text)];
