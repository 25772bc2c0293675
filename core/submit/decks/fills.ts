// Which files are templates, and the macros in a template's text.
import { nextReference } from '../../macro-syntax.ts';
import type { Edit, Range } from '../../text.ts';
import type { Comment, SubmitDocument } from '../document.ts';
import { markedComments, markedValues, setMarkedValue } from '../marked-comments.ts';

const MARKER = 'perch-fill';

export const fillComments = (doc: SubmitDocument): Comment[] => markedComments(doc, MARKER);

/** As written, starting from the submit file's folder. */
export function readFills(doc: SubmitDocument): string[] {
  const names = markedValues(doc, MARKER).flatMap((value) => value.split(','));
  return [...new Set(names.map((name) => name.trim().replace(/^"(.*)"$/, '$1')).filter(Boolean))];
}

export const writeFills = (doc: SubmitDocument, files: readonly string[]): Edit[] =>
  setMarkedValue(doc, MARKER, files.join(', '));

export interface DeckMacro extends Range {
  /** All of it, as written. */
  text: string;
  /** Such as REAL. Empty for `$(name)`. */
  call: string;
  /** As written. It is filled only if this is a column, one of the file's macros or Process. */
  name: string;
  /** What follows the name and a comma. */
  format: string | undefined;
}

/** In characters. A reader of pieces lets them overlap by this much. */
export const LONGEST_MACRO = 256;

/** Printable ASCII with no `$` or bracket inside, so it reads alike in every encoding. `$$(` is no macro. */
const candidate = /(?<!\$)\$\w{0,16}\([ -#%-'*-~]{1,230}\)/g;

/** Whatever has the form of a macro that takes a name. */
export function findMacros(text: string, start: number = 0): DeckMacro[] {
  const found: DeckMacro[] = [];
  candidate.lastIndex = start;
  for (let match = candidate.exec(text); match; match = candidate.exec(text)) {
    const reference = nextReference(match[0]);
    if (!reference || /^(?:ENV|RANDOM_)/.test(reference.call)) continue;
    const { call, body } = reference;
    const [, name = '', format] = (call ? /^([^,]*)(?:,(.*))?/ : /^([^:]*)/).exec(body)!;
    found.push({ from: match.index, to: candidate.lastIndex, text: match[0], call, name: name.trim(), format });
  }
  return found;
}
