// The attributes that the form knows by a plain name, and how what is typed for them becomes a constant.
import { typedValue } from '../../builders/requirements-conditions.ts';
import type { Expr } from '../../classad/ast.ts';
import { printValue, quoteString } from '../../classad/print.ts';
import { literalOf, withoutParentheses } from '../../classad/shape.ts';
import { PerchError } from '../../errors.ts';
import { tryParseExpression, parseExpression } from '../../classad/parse.ts';
import { sameName } from '../../text.ts';
import { readSize, readWhole, sizeIn } from '../../typed/amounts.ts';
import { readConditionValue } from '../../typed/condition-value.ts';

export interface Subject {
  attribute: string;
  label: string;
  kind: 'number' | 'text';
  /** How many of the attribute's own units make the gigabyte that the field shows. */
  perGb?: number;
  /** A job that does not ask for it lacks the attribute, which then counts as 0. */
  isOptional?: boolean;
  /** The scheduler does not let a rule change it. */
  isFixed?: boolean;
}

export const subjects: Subject[] = [
  { attribute: 'RequestCpus', label: 'Cores', kind: 'number' },
  { attribute: 'RequestMemory', label: 'Memory', kind: 'number', perGb: 1024 },
  { attribute: 'RequestDisk', label: 'Disk', kind: 'number', perGb: 1024 ** 2 },
  { attribute: 'RequestGPUs', label: 'GPUs', kind: 'number', isOptional: true },
  { attribute: 'JobPrio', label: 'Priority', kind: 'number' },
  { attribute: 'Owner', label: 'Owner', kind: 'text', isFixed: true },
  { attribute: 'Cmd', label: 'Program', kind: 'text' },
  { attribute: 'JobBatchName', label: 'Batch name', kind: 'text' },
  { attribute: 'AcctGroup', label: 'Accounting group', kind: 'text' },
];

export const subjectOf = (attribute: string): Subject | undefined =>
  subjects.find((subject) => sameName(subject.attribute, attribute));

/** The attribute for a plain name such as "Cores", or for `+Project` as a submit file writes it. */
export function attributeNamed(typed: string): string {
  const name = typed.trim().replace(/^(\+|my\.)/i, '');
  return subjects.find(({ label }) => sameName(label, name))?.attribute ?? name;
}

export function checkAttribute(attribute: string): void {
  if (/^\w+$/.test(attribute) && tryParseExpression(attribute)?.kind === 'reference') return;
  throw new PerchError('rule-attribute', `"${attribute}" cannot be an attribute. Use one word, such as Project.`);
}

/** On one line, as a transform needs it. */
export function checkedExpression(typed: string): string {
  const text = typed.replace(/\s*[\r\n]\s*/g, ' ').trim();
  const result = parseExpression(text);
  if (!result.ok) throw new PerchError('rule-expression', result.message);
  return text.slice(result.expr.from, result.expr.to);
}

/** A string that stays text. Nothing escapes a macro in REQUIREMENTS, so its opening is split instead. */
export function textConstant(text: string): string {
  const pieces = text.split(/(?<=\$)(?=\w*\()/).map(quoteString);
  return pieces.length > 1 ? `strcat(${pieces.join(', ')})` : pieces[0]!;
}

function constantOf(whole: Expr): ReturnType<typeof literalOf> {
  const expr = withoutParentheses(whole);
  if (expr.kind !== 'call' || expr.key !== 'strcat') return literalOf(expr);
  const pieces = expr.args.map(literalOf);
  return pieces.every((piece) => typeof piece === 'string') ? pieces.join('') : undefined;
}

/** The constant for what was typed into a field for that attribute. */
export function constantFor(attribute: string, typed: string): string {
  const subject = subjectOf(attribute);
  if (subject?.kind !== 'number') {
    const value = readConditionValue(typed, attribute, subject && '');
    return typeof value === 'string' ? textConstant(value) : printValue(value);
  }
  if (subject.perGb) return String(sizeIn(readSize(typed, 'GB'), subject.perGb === 1024 ? 'MB' : 'KB'));
  return String(readWhole(typed, subject.attribute === 'JobPrio' ? -(2 ** 31) : 0));
}

/** What a field shows for a constant, such that typing it back gives the same one. */
export function shownValue(attribute: string, expr: Expr): string | undefined {
  const value = constantOf(expr);
  const subject = subjectOf(attribute);
  if (typeof value === 'string' && subject?.kind !== 'number') {
    return value && typedValue(value, subject !== undefined) === value ? value : `"${value}"`;
  }
  if (!subject) return ['bigint', 'number', 'boolean'].includes(typeof value) ? String(value) : undefined;
  if (subject.kind !== 'number' || typeof value !== 'bigint') return undefined;
  if (!subject.perGb) return String(value);
  const gigabytes = Number(value) / subject.perGb;
  if (Number.isInteger(gigabytes * 4)) return `${gigabytes} GB`;
  return Number.isInteger(gigabytes * 1024) ? `${gigabytes * 1024} MB` : `${value} KB`;
}
