// Forms show and change the first job's lines. These are the other lines that decide what a job gets.
import type { Edit } from '../text.ts';
import { commandKey } from './commands.ts';
import type { Command, Statement, SubmitDocument } from './document.ts';
import { commandValue, findCommand, preamble, removeCommand } from './edit.ts';
import { quoted } from './refusal.ts';

export interface Override {
  /** The first such line. */
  at: Statement;
  /** Which jobs a change to the form's line reaches. */
  message: string;
  /** Takes those lines out, so that every job gets the form's value. */
  removal?: Edit[];
}

const quote = ({ text }: SubmitDocument, { range }: Statement): string => quoted(text.slice(range.from, range.to));

const assigning = (statements: readonly Statement[], keys: readonly string[]): Command[] =>
  statements.filter((each): each is Command => each.kind === 'command' && keys.includes(each.key));

function laterQueue(doc: SubmitDocument, keys: readonly string[]): Override | undefined {
  const queues = doc.statements.filter(({ kind }) => kind === 'queue');
  if (!keys.includes('queue') || queues.length < 2) return undefined;
  const message = `This is only the first of ${queues.length} queue statements. Line ${queues[1]!.line} makes more jobs.`;
  return { at: queues[1]!, message };
}

function column(doc: SubmitDocument, keys: readonly string[]): Override | undefined {
  for (const at of keys.includes('queue') ? [] : doc.statements.filter((each) => each.kind === 'queue')) {
    const name = at.variables.find((variable) => keys.includes(commandKey(variable)));
    if (name) return { at, message: `This does not reach the jobs of line ${at.line}: their rows give ${name}.` };
  }
  return undefined;
}

function laterLines(doc: SubmitDocument, keys: readonly string[]): Override | undefined {
  // What follows the last queue statement reaches no job.
  const end = doc.statements.findLastIndex(({ kind }) => kind === 'queue');
  const later = assigning(doc.statements.slice(preamble(doc).length, Math.max(0, end)), keys);
  const [at] = later;
  if (!at) return undefined;
  const message = `This is only for the jobs queued above line ${at.line}, which says ${quote(doc, at)}.`;
  return { at, message, removal: later.flatMap((command) => removeCommand(doc, command)) };
}

function condition(doc: SubmitDocument, keys: readonly string[]): Override | undefined {
  const shown = new Set<Statement | undefined>(keys.map((key) => findCommand(doc, key)));
  const branches: Statement[] = [];
  for (const at of preamble(doc)) {
    if (at.kind === 'elif' || at.kind === 'else' || at.kind === 'endif') branches.pop();
    if (at.kind === 'if' || at.kind === 'elif' || at.kind === 'else') branches.push(at);
    const branch = branches.at(-1);
    if (branch && shown.has(at)) {
      return { at, message: `This is line ${at.line}, which counts only under the ${quote(doc, branch)} above it.` };
    }
  }
  return undefined;
}

/** `+RequestMemory` beats `request_memory`, wherever it stands. */
function attribute(doc: SubmitDocument, keys: readonly string[]): Override | undefined {
  const forcing = keys
    .filter((key) => /^(?:request_|periodic_|on_exit_|rank$|requirements$|concurrency_limits$)/.test(key))
    .map((key) => `my.${key.replaceAll('_', '')}`);
  const lines = assigning(preamble(doc), forcing);
  const at = lines.at(-1);
  if (!at) return undefined;
  const message = `This has no effect, because line ${at.line} says ${quote(doc, at)}.`;
  return { at, message, removal: lines.flatMap((command) => removeCommand(doc, command)) };
}

/** Undefined where a change to these commands, or to `queue`, reaches every job that the text makes. */
export function overrideOf(doc: SubmitDocument, commands: readonly string[]): Override | undefined {
  const keys = commands.map(commandKey);
  return (
    attribute(doc, keys) ?? laterQueue(doc, keys) ?? column(doc, keys) ?? laterLines(doc, keys) ?? condition(doc, keys)
  );
}

/** Whether the command's own line, or the lack of one, is what the first job gets. */
export function isAsWritten(doc: SubmitDocument, name: string): boolean {
  const keys = [commandKey(name)];
  const line = findCommand(doc, name)?.line ?? 0;
  const isIncludedOver = preamble(doc).some((each) => ['include', 'use'].includes(each.kind) && each.line > line);
  return !isIncludedOver && !attribute(doc, keys) && !column(doc, keys);
}

/** A macro's text, where that is the same for every job and needs nothing but this file. */
export function fixedMacro(doc: SubmitDocument, name: string): string | undefined {
  return isAsWritten(doc, name) && !overrideOf(doc, [name]) ? commandValue(doc, name) : undefined;
}
