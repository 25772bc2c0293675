// Perch's own settings, as `# marker: value` comments, so that they travel with the file.
import type { Edit } from '../text.ts';
import type { Comment, SubmitDocument } from './document.ts';
import { findQueue, insertLines, lineStart, removal } from './edit.ts';

export function markedComments(doc: SubmitDocument, marker: string): Comment[] {
  const start = new RegExp(`^\\s*${marker}\\s*:`, 'i');
  return doc.statements.filter((each): each is Comment => each.kind === 'comment' && start.test(each.text));
}

export function markedValues(doc: SubmitDocument, marker: string): string[] {
  return markedComments(doc, marker).map(({ text }) => text.slice(text.indexOf(':') + 1).trim());
}

/** Just above the queue statement, so that the job stays at the top of its file. */
export function addComments(doc: SubmitDocument, lines: string[]): Edit[] {
  const queue = findQueue(doc);
  return lines.length ? [insertLines(doc, queue ? lineStart(doc.text, queue.range.from) : doc.text.length, lines)] : [];
}

/** Leaves one such comment, or none for an empty value. The value must be one line that ends in no backslash. */
export function setMarkedValue(doc: SubmitDocument, marker: string, value: string): Edit[] {
  const line = `# ${marker}: ${value}`;
  const comments = markedComments(doc, marker);
  if (!comments.length) return addComments(doc, value ? [line] : []);
  return comments.map(({ range }, place) => (value && !place ? { ...range, insert: line } : removal(doc, range)));
}
