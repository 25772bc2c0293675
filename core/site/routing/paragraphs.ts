// Edits that leave one blank line between the parts of a configuration.
import type { SubmitDocument } from '../../submit/document.ts';
import type { Edit, Range } from '../../text.ts';

export function removal({ text }: SubmitDocument, { from, to }: Range): Edit {
  return { from, to: to + /^(?:[ \t]*\r?\n){0,2}/.exec(text.slice(to))![0].length, insert: '' };
}

export function append({ text, eol }: SubmitDocument, paragraph: string): Edit {
  const end = text.trimEnd().length;
  return { from: end, to: text.length, insert: `${end ? eol + eol : ''}${paragraph}${eol}` };
}
