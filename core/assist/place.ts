import type { Command, SubmitDocument } from '../submit/document.ts';
import type { Range } from '../text.ts';

/** What kind of word belongs at a place in the text. The range is that of the word there, which may be empty. */
export type Place = Range & { word: string } & (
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

export function placeAt(doc: SubmitDocument, position: number): Place | undefined {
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
