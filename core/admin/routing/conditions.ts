// A term of a rule's REQUIREMENTS as three fields: what about the job, how it compares, and with what.
import { readSize, readWhole, sizeIn } from '../../amounts.ts';
import type { Expr } from '../../classad/ast.ts';
import { sidesOf } from '../../classad/comparison.ts';
import { parseExpression, tryParseExpression } from '../../classad/parse.ts';
import { printValue, quoteString } from '../../classad/print.ts';
import { attributeOf, isConstant, literalOf, withoutParentheses } from '../../classad/shape.ts';
import { PerchError } from '../../errors.ts';
import { readConditionValue, typedValue } from '../../forms/condition-value.ts';
import { sameName } from '../../text.ts';

// The attributes that the form knows by a plain name, and how what is typed for them becomes a constant.

export interface JobField {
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

export const subjects: JobField[] = [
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

export const subjectOf = (attribute: string): JobField | undefined =>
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

export const relationWords = {
  '<': 'is under',
  '<=': 'is at most',
  '==': 'is',
  '!=': 'is not',
  '>=': 'is at least',
  '>': 'is over',
  contains: 'contains',
  set: 'is set',
  unset: 'is not set',
};
export type Relation = keyof typeof relationWords;

export function relationsFor(attribute: string): Relation[] {
  const kind = subjectOf(attribute)?.kind;
  if (kind === 'number') return ['<', '<=', '==', '!=', '>=', '>'];
  return kind ? ['==', '!=', 'contains', 'set', 'unset'] : (Object.keys(relationWords) as Relation[]);
}

export interface JobTest {
  attribute: string;
  comparison: Relation;
  /** As the field shows it. */
  value: string;
}

export const needsValue = (comparison: Relation): boolean => comparison !== 'set' && comparison !== 'unset';

export function jobTestText({ attribute, comparison, value }: JobTest): string {
  checkAttribute(attribute);
  if (!needsValue(comparison)) return `${attribute} ${comparison === 'set' ? 'isnt' : 'is'} undefined`;
  if (comparison === 'contains') {
    const part = String(typedValue(value, true)).replace(/[\\^$.|?*+()[\]{}]/g, (sign) =>
      sign === '$' ? '[$]' : `\\${sign}`,
    );
    return `regexp(${quoteString(part)}, ${attribute}, "i")`;
  }
  const constant = constantFor(attribute, value);
  if (subjectOf(attribute)?.isOptional) return `(${attribute} ?: 0) ${comparison} ${constant}`;
  // A job that lacks the attribute "is not" any value, while != would be undefined for it.
  const mayLack = comparison === '!=' && subjectOf(attribute)?.kind !== 'number';
  return mayLack ? `(${attribute} == ${constant}) isnt true` : `${attribute} ${comparison} ${constant}`;
}

function jobAttribute(whole: Expr): string | undefined {
  const expr = withoutParentheses(whole);
  const hasDefault = expr.kind === 'binary' && expr.operator === '?:' && literalOf(expr.right) === 0n;
  const found = attributeOf(hasDefault ? expr.left : expr);
  if (!found || found.scope === 'target' || (hasDefault && !subjectOf(found.name)?.isOptional)) return undefined;
  return subjectOf(found.name)?.attribute ?? found.written;
}

function conditionIn(whole: Expr): JobTest | undefined {
  const expr = withoutParentheses(whole);
  if (expr.kind === 'call' && expr.key === 'regexp' && expr.args.length === 3) {
    const [pattern, attribute] = [literalOf(expr.args[0]!), jobAttribute(expr.args[1]!)];
    const isPlain = typeof pattern === 'string' && /^(?:[^\\^$.|?*+()[\]{}]|\\\W|\[\$\])+$/.test(pattern);
    if (!isPlain || !attribute || literalOf(expr.args[2]!) !== 'i') return undefined;
    return { attribute, comparison: 'contains', value: pattern.replace(/\\(\W)|\[(\$)\]/g, '$1$2') };
  }
  const [left, right] = sidesOf(expr);
  if (!left || !right) return undefined;
  const { subject, operator, other } = isConstant(left.subject) ? right : left;
  if (operator === '=!=' && literalOf(other) === true) {
    const inner = conditionIn(subject);
    return inner?.comparison === '==' ? { ...inner, comparison: '!=' } : undefined;
  }
  const attribute = jobAttribute(subject);
  if (attribute && other.kind === 'literal' && other.value === undefined && ['=?=', '=!='].includes(operator)) {
    return { attribute, comparison: operator === '=?=' ? 'unset' : 'set', value: '' };
  }
  const value = attribute && operator in relationWords ? shownValue(attribute, other) : undefined;
  return value === undefined ? undefined : { attribute: attribute!, comparison: operator as Relation, value };
}

export function jobTestOf(clause: string): JobTest | undefined {
  const expr = tryParseExpression(clause);
  const condition = expr && conditionIn(expr);
  return condition && relationsFor(condition.attribute).includes(condition.comparison) ? condition : undefined;
}

export function clauseInWords(clause: string): string {
  const condition = jobTestOf(clause);
  if (!condition) return clause;
  const { attribute, comparison, value } = condition;
  return `${subjectOf(attribute)?.label ?? attribute} ${relationWords[comparison]} ${value}`.trim();
}
