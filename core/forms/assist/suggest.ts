import { commandTable } from '../../submit/command-table.ts';
import { commandKey } from '../../submit/commands.ts';
import type { Command, SubmitDocument } from '../../submit/document.ts';
import { sameName, type Range } from '../../text.ts';
import { attributeHelp, helpIn, jobAttributeHelp, macroFunctionHelp, macroHelp } from './glossary.ts';

/** What kind of word belongs at a place in the text. The range is that of the word there, which may be empty. */
export type WordPlace = Range & { word: string } & (
    | { kind: 'command' }
    | { kind: 'macro' }
    | { kind: 'macro-function' }
    | { kind: 'attribute'; of: 'machine' | 'job' | 'either' }
    | { kind: 'attribute-value'; attribute: string }
    | { kind: 'value'; command: string }
  );

const matchingCommand = /^(?:requirements|rank)$/;
const policyCommand = /^(?:my\..*|(?:on_exit|periodic)_\w+|retry_until|leave_in_queue)$/;

function commandAround(doc: SubmitDocument, position: number, lineStart: number): Command | undefined {
  const statement = doc.statements.findLast(({ range }) => range.from <= position);
  return statement?.kind === 'command' && statement.range.to >= lineStart ? statement : undefined;
}

export function placeAt(doc: SubmitDocument, position: number): WordPlace | undefined {
  const { text } = doc;
  // Only the neighbourhood matters, however long the line.
  const lineStart = position ? text.lastIndexOf('\n', position - 1) + 1 : 0;
  const before = text.slice(Math.max(lineStart, position - 400), position);
  const after = text.slice(position, position + 100);
  const span = (head: string, tail: RegExp): Range & { word: string } => {
    const word = head + tail.exec(after)![0];
    return { from: position - head.length, to: position - head.length + word.length, word };
  };
  if (/^\s*#/.test(before)) return undefined;

  const head = /\w*$/.exec(before)![0];
  const lead = before.slice(0, before.length - head.length);
  const word = span(head, /^\w*/);
  if (lead.endsWith('$$(')) return { ...word, kind: 'attribute', of: 'machine' };
  if (/\$(?:|F\w*|INT|REAL|SUBSTR)\($/.test(lead)) return { ...word, kind: 'macro' };
  if (/(?<!\$)\$$/.test(lead)) return { ...word, kind: 'macro-function' };

  const command = commandAround(doc, position, lineStart);
  if (!command || position <= command.nameRange.to) {
    const isRow = doc.statements.some(({ range }) => range.from < lineStart && position <= range.to);
    return lead.trim() || isRow ? undefined : { ...word, kind: 'command' };
  }
  const isMatching = matchingCommand.test(command.key);
  if (!isMatching && !policyCommand.test(command.key)) {
    return /=\s*$/.test(lead) ? { ...word, kind: 'value', command: command.key } : undefined;
  }
  const compared = /(\w+)\s*(?:==|!=|=\?=|=!=)\s*("[^"]*|\w*)$/.exec(before);
  if (compared && isMatching) {
    const typed = compared[2]!;
    const tail = typed.startsWith('"') ? /^(?:[^"\s]*"|)/ : /^\w*/;
    return { ...span(typed, tail), kind: 'attribute-value', attribute: compared[1]! };
  }
  if (text.slice(command.valueRange.from, position).split('"').length % 2 === 0) return undefined;
  const of = /\bmy\.$/i.test(lead) || !isMatching ? 'job' : /\btarget\.$/i.test(lead) ? 'machine' : 'either';
  return { ...word, kind: 'attribute', of };
}

export interface Suggestion {
  label: string;
  /** What is typed for it, where that is more than the label. */
  apply?: string;
  info?: string;
  /** Higher comes first among equal matches. */
  boost?: number;
}

const fromGlossary = (glossary: Record<string, string>): Suggestion[] =>
  Object.entries(glossary).map(([label, info]) => ({ label, info, boost: 1 }));

/** The file's own macros and row variables. */
function ownMacros(doc: SubmitDocument): Suggestion[] {
  return doc.statements.flatMap((statement): Suggestion[] => {
    if (statement.kind === 'queue') return statement.variables.map((label) => ({ label, boost: 3 }));
    if (statement.kind !== 'command' || statement.key.startsWith('my.')) return [];
    return [
      { label: statement.name, info: statement.value.slice(0, 200), boost: commandTable.has(statement.key) ? -1 : 2 },
    ];
  });
}

function candidates(doc: SubmitDocument, place: WordPlace, poolAttributes: readonly string[]): Suggestion[] {
  const next = doc.text.slice(place.to, place.to + 40);
  switch (place.kind) {
    case 'command':
      return [...commandTable.values()].map(({ name, help }, index) => ({
        label: name,
        apply: /^[ \t]*=/.test(next) ? name : `${name} = `,
        info: help,
        boost: -Math.min(index / 4, 99),
      }));
    case 'macro':
      return [...ownMacros(doc), ...fromGlossary(macroHelp)].map((each) =>
        /^[),:]/.test(next) ? each : { ...each, apply: `${each.label})` },
      );
    case 'macro-function':
      return fromGlossary(macroFunctionHelp).map((each) =>
        next.startsWith('(') ? each : { ...each, apply: `${each.label}(` },
      );
    case 'attribute':
      return [
        ...(place.of === 'job' ? [] : [...fromGlossary(attributeHelp), ...poolAttributes.map((label) => ({ label }))]),
        ...(place.of === 'machine' ? [] : fromGlossary(jobAttributeHelp)),
      ];
    case 'value':
      return (commandTable.get(place.command)?.values ?? []).map((label) => ({ label }));
    case 'attribute-value':
      return [];
  }
}

/** What could stand at a place. An attribute's values come from the pool, and are the caller's to add. */
export function suggest(doc: SubmitDocument, place: WordPlace, poolAttributes: readonly string[]): Suggestion[] {
  const groups = Map.groupBy(candidates(doc, place, poolAttributes), ({ label }) => label.toLowerCase());
  return [...groups.values()].map(([first]) => first!);
}

/** A sentence on the word at a place. */
export function explain(doc: SubmitDocument, place: WordPlace): string | undefined {
  const { word } = place;
  if (place.kind === 'command') return commandTable.get(commandKey(word))?.help;
  if (place.kind === 'macro-function') return helpIn(macroFunctionHelp, word);
  if (place.kind === 'attribute') return helpIn(attributeHelp, word) ?? helpIn(jobAttributeHelp, word);
  if (place.kind !== 'macro') return undefined;
  const own = ownMacros(doc).findLast(({ label }) => sameName(label, word));
  if (!own) return helpIn(macroHelp, word);
  return own.info === undefined ? 'A value from the queue statement’s rows.' : `Set in this file to: ${own.info}`;
}
