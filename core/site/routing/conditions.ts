// A term of a rule's REQUIREMENTS as three fields: what about the job, how it compares, and with what.
import { typedValue } from '../../builders/requirements-conditions.ts';
import type { Expr } from '../../classad/ast.ts';
import { sidesOf } from '../../classad/comparison.ts';
import { tryParseExpression } from '../../classad/parse.ts';
import { quoteString } from '../../classad/print.ts';
import { attributeOf, isConstant, literalOf, withoutParentheses } from '../../classad/shape.ts';
import { checkAttribute, constantFor, shownValue, subjectOf } from './fields.ts';

export const comparisonWords = {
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
export type Comparison = keyof typeof comparisonWords;

export function comparisonsFor(attribute: string): Comparison[] {
  const kind = subjectOf(attribute)?.kind;
  if (kind === 'number') return ['<', '<=', '==', '!=', '>=', '>'];
  return kind ? ['==', '!=', 'contains', 'set', 'unset'] : (Object.keys(comparisonWords) as Comparison[]);
}

export interface Condition {
  attribute: string;
  comparison: Comparison;
  /** As the field shows it. */
  value: string;
}

export const needsValue = (comparison: Comparison): boolean => comparison !== 'set' && comparison !== 'unset';

export function conditionText({ attribute, comparison, value }: Condition): string {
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

function conditionIn(whole: Expr): Condition | undefined {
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
  const value = attribute && operator in comparisonWords ? shownValue(attribute, other) : undefined;
  return value === undefined ? undefined : { attribute: attribute!, comparison: operator as Comparison, value };
}

export function conditionOf(clause: string): Condition | undefined {
  const expr = tryParseExpression(clause);
  const condition = expr && conditionIn(expr);
  return condition && comparisonsFor(condition.attribute).includes(condition.comparison) ? condition : undefined;
}

export function clauseInWords(clause: string): string {
  const condition = conditionOf(clause);
  if (!condition) return clause;
  const { attribute, comparison, value } = condition;
  return `${subjectOf(attribute)?.label ?? attribute} ${comparisonWords[comparison]} ${value}`.trim();
}
