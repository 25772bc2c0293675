// Success by value, as `# perch-success-value: residual < 1e-5`. Unlike the other rules, today's limits judge every run.
import type { Comment, SubmitDocument } from '../../submit/document.ts';
import { removal } from '../../submit/edit.ts';
import { addComments, markedComments } from '../../submit/marked-comments.ts';
import { sameName, type Edit } from '../../text.ts';
import { numberInWords, readNumber } from '../values/numbers.ts';
import { readValueRules, setValueRule } from '../values/rules.ts';
import type { Reading, ValueRule } from '../values/value.ts';

const MARKER = 'perch-success-value';

export const comparisons = {
  '<': { words: 'under', holds: (value: number, bound: number): boolean => value < bound },
  '<=': { words: 'at most', holds: (value: number, bound: number): boolean => value <= bound },
  '>': { words: 'over', holds: (value: number, bound: number): boolean => value > bound },
  '>=': { words: 'at least', holds: (value: number, bound: number): boolean => value >= bound },
  '=': { words: 'exactly', holds: (value: number, bound: number): boolean => value === bound },
};
export type Comparison = keyof typeof comparisons;

export interface Limit {
  /** Of a value. */
  name: string;
  is: Comparison;
  /** A number, as it was typed. */
  bound: string;
}

export function limitComments(doc: SubmitDocument): { comment: Comment; limit: Limit | undefined }[] {
  return markedComments(doc, MARKER).map((comment) => {
    const [, name, is, bound = ''] = /:\s*([^=<>!]+?)\s*([<>]=?|=)=?\s*(\S+)\s*$/.exec(comment.text) ?? [];
    return { comment, limit: name && readNumber(bound) !== null ? { name, is: is as Comparison, bound } : undefined };
  });
}

export const readLimits = (doc: SubmitDocument): Limit[] => limitComments(doc).flatMap(({ limit }) => limit ?? []);

const lineOf = ({ name, is, bound }: Limit): string => `# ${MARKER}: ${name.trim()} ${is} ${bound.trim()}`;

/** Replaces all limits that can be read. */
export function setLimits(doc: SubmitDocument, limits: readonly Limit[]): Edit[] {
  const [first, ...others] = limitComments(doc).flatMap(({ comment, limit }) => (limit ? comment.range : []));
  const insert = limits.map(lineOf).join(doc.eol);
  if (!first) return addComments(doc, limits.map(lineOf));
  return [insert ? { ...first, insert } : removal(doc, first), ...others.map((range) => removal(doc, range))];
}

/** The edits, each for the text that the one before leaves, that give a value a new rule and limits, or remove it. */
export function valueChanges(
  name: string | undefined,
  rule: ValueRule | undefined,
  limits: readonly Omit<Limit, 'name'>[],
): ((doc: SubmitDocument) => Edit[])[] {
  const others = (doc: SubmitDocument): Limit[] =>
    readLimits(doc).filter((each) => ![name, rule?.name.trim()].some((own) => sameName(each.name, own ?? '')));
  const own = rule ? limits.map((limit) => ({ ...limit, name: rule.name })) : [];
  return [(doc) => setValueRule(doc, name, rule), (doc) => setLimits(doc, [...others(doc), ...own])];
}

const limitInWords = ({ is, bound }: Limit): string => `${comparisons[is].words} ${bound}`;

export const describeLimit = (limit: Limit): string =>
  `A job has failed unless ${limit.name} is ${limitInWords(limit)}.`;

/** A limit, with the rule of its value if the file has one. */
export type Test = Limit & { rule: ValueRule | undefined };

export function readTests(doc: SubmitDocument): Test[] {
  const rules = readValueRules(doc);
  return readLimits(doc).map((limit) => ({ ...limit, rule: rules.find(({ name }) => sameName(name, limit.name)) }));
}

/** Why a run with this reading has failed. */
export function limitFault(limit: Limit, reading: Reading): string | undefined {
  const { name, is, bound } = limit;
  if (reading.value === null) return `${name} has no value (${reading.why})`;
  if (typeof reading.value === 'string') return `${name} is "${reading.value}", which is no number`;
  const { value } = reading;
  if (comparisons[is].holds(value, readNumber(bound)!)) return undefined;
  return `${name} is ${numberInWords(value)}, not ${limitInWords(limit)}`;
}
