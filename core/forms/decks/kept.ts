// The decks that the user varies by pointing. The submit file says what varies where, so that Undo, a renamed column and
// a copy of the file need nothing but the text. The template on disk is made to agree with it.
import { fillComments, findMacros, readFills, writeFills } from '../../submit/decks/fills.ts';
import type { SubmitDocument } from '../../submit/document.ts';
import { edited, removal, wholeLines } from '../../submit/edit.ts';
import { markedComments, markedValues } from '../../submit/marked-comments.ts';
import { basename } from '../../submit/paths.ts';
import { sameName } from '../../text.ts';

/** A stretch of one line of a deck, and what takes its place. */
export interface DeckEdit {
  /** From 1. */
  line: number;
  /** From 0, in bytes, or in pairs of them in UTF-16. */
  from: number;
  was: string;
  now: string;
}

/** `now` is a macro. */
export type Tie = DeckEdit;

export interface KeptDeck {
  /** Like `original`, from the submit file's folder. */
  template: string;
  original: string;
  /** Of the original, when the template was made from it. */
  version: string;
  /** A later version of the original that the user chose not to take. */
  keptOver?: string;
  /** Their places are the original's. */
  ties: Tie[];
}

/** What lies beside a template: what it was made from, and the changes that it holds now. */
export interface TemplateRecord {
  version: string;
  /** `bytes` has a character for each byte, or pair in UTF-16, that was replaced. */
  changes: (DeckEdit & { bytes: string })[];
  /** The template's size and time, for as long as only Perch has written it. */
  stamp?: string;
}

export const recordOf = (template: string): string => `${template}.perch`;
export const versionOf = (digest: string): string => digest.slice(0, 16);

/** The original's version, if the user has yet to take or decline it. A study without its original runs from the template. */
export function newVersionOf({ version, keptOver }: KeptDeck, digest: string | undefined): string | undefined {
  const now = digest && versionOf(digest);
  return now === version || now === keptOver ? undefined : now;
}
export const deckName = (path: string): string => basename(path, 'win32');

export const inOrder = <Each extends Pick<DeckEdit, 'line' | 'from'>>(changes: readonly Each[]): Each[] =>
  changes.toSorted((a, b) => a.line - b.line || a.from - b.from);

export function isInStep(record: TemplateRecord | undefined, { version, ties }: KeptDeck): boolean {
  const words = (changes: DeckEdit[]): string =>
    JSON.stringify(inOrder(changes).map(({ line, from, was, now }) => [line, from, was, now]));
  return record?.version === version && words(record.changes) === words(ties);
}

export function readRecord(json: string | null | undefined): TemplateRecord | undefined {
  try {
    const record = JSON.parse(json ?? '') as TemplateRecord;
    return record.changes.every(({ bytes }) => typeof bytes === 'string') ? record : undefined;
  } catch {
    return undefined;
  }
}

/** The column that a macro takes its value from. */
export const columnOf = (macro: string): string => findMacros(macro)[0]?.name ?? '';

/** Whether an input, as written, is the filled copy in each job's folder. */
export const isFilledCopy = (doc: SubmitDocument, entry: string): boolean =>
  readFills(doc).some((template) => sameName(deckName(template), entry));

const templateLine = /^(.+?), from (.+), version (\w+)(?:, kept over (\w+))?$/;
const tieLine =
  /^(.+?), line (\d+), column ([1-9]\d*), ("(?:[^"\\\p{Cc}]|\\["\\bfnrt]|\\u[\da-f]{4})*") becomes (\$.+)$/u;

export function readKept(doc: SubmitDocument): KeptDeck[] {
  const templates = readFills(doc);
  const ties = markedValues(doc, 'perch-vary').flatMap((text) => {
    const [, name, line, column, was, now] = tieLine.exec(text) ?? [];
    return name
      ? { name, tie: { line: Number(line), from: Number(column) - 1, was: JSON.parse(was!), now: now! } }
      : [];
  });
  return markedValues(doc, 'perch-template').flatMap((text) => {
    const [, template = '', original, version, keptOver] = templateLine.exec(text) ?? [];
    if (!templates.includes(template)) return [];
    const own = ties.filter(({ name }) => name === deckName(template)).map(({ tie }) => tie);
    return { template, original: original!, version: version!, keptOver, ties: inOrder(own) };
  });
}

/** In ASCII, since the submit file's encoding need not have the deck's letters. */
const quoted = (text: string): string =>
  JSON.stringify(text).replace(/[^ -~]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`);

function linesOf({ template, original, version, keptOver, ties }: KeptDeck): string[] {
  return [
    `# perch-template: ${template}, from ${original}, version ${version}${keptOver ? `, kept over ${keptOver}` : ''}`,
    ...inOrder(ties).map(
      ({ line, from, was, now }) =>
        `# perch-vary: ${deckName(template)}, line ${line}, column ${from + 1}, ${quoted(was)} becomes ${now}`,
    ),
  ];
}

/** Without these comments, a template is the user's own. */
function withoutKeptComments(doc: SubmitDocument): SubmitDocument {
  const comments = ['perch-template', 'perch-vary'].flatMap((marker) => markedComments(doc, marker));
  return edited(
    doc,
    comments.map(({ range }) => removal(doc, range)),
  );
}

/** Writes the comments only. `own` are the templates that the user wrote. */
export function withKeptComments(
  doc: SubmitDocument,
  decks: readonly KeptDeck[],
  own: readonly string[] = ownTemplates(doc),
): SubmitDocument {
  const bare = withoutKeptComments(doc);
  const next = edited(bare, writeFills(bare, [...own, ...decks.map(({ template }) => template)]));
  if (decks.length === 0) return next;
  const { range } = fillComments(next)[0]!;
  const { to } = wholeLines(next.text, range);
  const lines = decks.flatMap(linesOf).map((line) => line + next.eol);
  return edited(next, [{ from: to, to, insert: (to === range.to ? next.eol : '') + lines.join('') }]);
}

export function ownTemplates(doc: SubmitDocument): string[] {
  const kept = readKept(doc).map(({ template }) => template);
  return readFills(doc).filter((template) => !kept.includes(template));
}
