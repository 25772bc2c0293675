// The `# perch-value:` comments of a submit file.
import type { Comment, SubmitDocument } from '../../submit/document.ts';
import { removal } from '../../submit/edit.ts';
import { addComments, markedComments } from '../../submit/marked-comments.ts';
import { sameName, type Edit } from '../../text.ts';
import { picks, type DecimalMark, type Search, type ValueRule } from './value.ts';

const MARKER = 'perch-value';

export const VALUE_FORM = String.raw`# perch-value: stress = last /MAX STRESS\s+(\S+)/ in result.lis`;

/** A slash needs a backslash only where it could end the pattern. */
const quotePattern = (pattern: string): string =>
  `/${pattern.replace(/\\[^]|\/(?=i?\s)/g, (each) => (each === '/' ? '\\/' : each))}/`;

/** Reads `/PATTERN/ … in FILE`. The pattern may hold slashes and " in ", so the last `/ in ` ends it. */
export function parseSearch(text: string): (Search & { file: string }) | undefined {
  const [, patterns, decimal, file] = /^(\/.+\/i?)\s+(?:with decimal (comma|point)\s+)?in\s+(\S.*)$/is.exec(text) ?? [];
  if (!patterns || !file) return undefined;
  const [own, ...clauses] = patterns.split(/(?<=[^\\](?:\\\\)*\/i?)\s+(after|under)\s+(?=\/)/i);
  const unquoted = (quoted: string): string =>
    quoted.endsWith('/') ? quoted.slice(1, -1) : `(?i)${quoted.slice(1, -2)}`;
  const search: Search = { pattern: unquoted(own!) };
  for (let place = 0; place < clauses.length; place += 2) {
    const clause = clauses[place]!.toLowerCase() as 'after' | 'under';
    if (search[clause]) return undefined;
    search[clause] = unquoted(clauses[place + 1]!);
  }
  if (decimal) search.decimal = decimal.toLowerCase() as DecimalMark;
  return { ...search, file: file.trim().replace(/^"(.+)"$/, '$1') };
}

export function searchText({ pattern, after, under, decimal, file }: Search & { file: string }): string {
  return [
    quotePattern(pattern),
    ...(after ? ['after', quotePattern(after)] : []),
    ...(under ? ['under', quotePattern(under)] : []),
    ...(decimal ? ['with decimal', decimal] : []),
    'in',
    // A final backslash would join the next line to the comment.
    file.replace(/[\s\\]+$/, ''),
  ]
    .join(' ')
    .replace(/[\r\n]/g, ' ');
}

export function nameProblem(name: string): string | undefined {
  if (!name.trim()) return 'Give the value a name.';
  return /[=<>!\r\n]/.test(name) ? 'A value’s name can’t hold = < > or !.' : undefined;
}

function parseRule(text: string): ValueRule | string {
  const [, name, word, rest] = /^([^=/]*|[^=]*?(?==\s*\w+\s+\/))=\s*([a-z]*)\s*(.*)$/is.exec(text) ?? [];
  if (name === undefined) return 'It lacks a name and =.';
  const pick = picks.find((each) => sameName(each, word!));
  if (!pick) return `After = comes first, last, min or max${word ? `, not "${word}"` : ''}.`;
  const search = parseSearch(rest!);
  if (!search) return 'It needs a pattern between slashes, then "in" and a file.';
  return nameProblem(name) ?? { name: name.trim(), pick, ...search };
}

/** Each comment with its rule, or with why it is none. */
export function valueComments(doc: SubmitDocument): { comment: Comment; rule: ValueRule | string }[] {
  return markedComments(doc, MARKER).map((comment) => ({
    comment,
    rule: parseRule(comment.text.slice(comment.text.indexOf(':') + 1).trim()),
  }));
}

/** In the file's order. The checks report a comment that is no rule, or repeats a name. */
export function readValueRules(doc: SubmitDocument): ValueRule[] {
  const rules = valueComments(doc).flatMap(({ rule }) => (typeof rule === 'string' ? [] : rule));
  return rules.filter((rule) => rules.find(({ name }) => sameName(name, rule.name)) === rule);
}

/** Puts `rule` in the place of the one named `name`, or else after the others. Without a rule, it removes that one. */
export function setValueRule(doc: SubmitDocument, name: string | undefined, rule: ValueRule | undefined): Edit[] {
  const comments = valueComments(doc);
  const named = (wanted: string = ''): (typeof comments)[number] | undefined =>
    comments.find((each) => typeof each.rule !== 'string' && sameName(each.rule.name, wanted.trim()));
  const own = named(name) ?? named(rule?.name);
  if (!rule) return own ? [removal(doc, own.comment.range)] : [];
  const line = `# ${MARKER}: ${rule.name.trim()} = ${rule.pick} ${searchText(rule)}`;
  if (own) return [{ ...own.comment.range, insert: line }];
  const end = comments.at(-1)?.comment.range.to;
  if (end !== undefined) return [{ from: end, to: end, insert: doc.eol + line }];
  return addComments(doc, [line]);
}

export function unusedName(wished: string, taken: readonly string[]): string {
  let name = wished;
  for (let copy = 2; taken.some((other) => sameName(other, name)); copy++) name = `${wished}_${copy}`;
  return name;
}
