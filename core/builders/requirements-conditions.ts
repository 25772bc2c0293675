// One attribute compared with one value.
import type { Expr } from '../classad/ast.ts';
import { printValue, quoteString } from '../classad/print.ts';
import { attributeOf, literalOf, withoutParentheses } from '../classad/shape.ts';
import { amountOf, type Scalar } from '../classad/value.ts';
import { fromLiteral, literal } from '../submit/literal.ts';
import { machineAttribute, readExpression, textOf, type ExpressionText } from './expression-text.ts';

export const operatorWords = {
  '==': 'is',
  '!=': 'is not',
  '>=': 'is at least',
  '<=': 'is at most',
  '>': 'is above',
  '<': 'is below',
  '=?=': 'is exactly',
  '=!=': 'is anything but',
};

export type Operator = keyof typeof operatorWords;
export type ConditionValue = string | number | bigint | boolean;

/** A macro that gives each job its own value, such as a sweep's `$(memory)`. */
export interface MacroValue {
  macro: string;
  /** It stands in quotes. */
  isText: boolean;
}

export interface Condition {
  /** What is written before the attribute, such as `TARGET.`. */
  prefix: string;
  attribute: string;
  operator: Operator;
  value: ConditionValue | MacroValue;
}

export function stringText(text: string): string {
  return literal(quoteString(text));
}

function constantOf(expr: Expr): { value: Scalar } | undefined {
  const value = literalOf(expr);
  if (value === undefined && withoutParentheses(expr).kind !== 'literal') return undefined;
  return { value: typeof value === 'string' ? fromLiteral(value) : value };
}

export function numberIn(expr: Expr): number | undefined {
  return amountOf(literalOf(expr));
}

/** The operator that says the same with its sides swapped, where that is another. */
export const mirrored: Partial<Record<Operator, Operator>> = { '<': '>', '>': '<', '<=': '>=', '>=': '<=' };

interface Comparison {
  /** In lower case. */
  name: string;
  reference: Expr;
  operator: Operator;
  value: Scalar;
}

/** Reads `Memory > 5` and `5 < Memory` alike, and a bare `HasMatlab` as being true. */
export function comparisonOf(clause: Expr): Comparison | undefined {
  const compare = (side: Expr, operator: Operator, constant?: { value: Scalar }): Comparison | undefined => {
    const name = machineAttribute(side);
    return name && constant ? { name, reference: withoutParentheses(side), operator, ...constant } : undefined;
  };
  const expr = withoutParentheses(clause);
  if (expr.kind !== 'binary') return compare(expr, '==', { value: true });
  if (!(expr.operator in operatorWords)) return undefined;
  const operator = expr.operator as Operator;
  return (
    compare(expr.left, operator, constantOf(expr.right)) ??
    compare(expr.right, mirrored[operator] ?? operator, constantOf(expr.left))
  );
}

export function conditionOf(source: ExpressionText, clause: Expr): Condition | undefined {
  const comparison = comparisonOf(clause);
  if (!comparison) return undefined;
  const { reference, operator, value } = comparison;
  const [, prefix, attribute] = /^(\w+\.|)(\w+)$/.exec(textOf(source, reference)) ?? [];
  if (!attribute || value === undefined || typeof value === 'symbol' || typeof value === 'object') return undefined;
  return { prefix: prefix!, attribute, operator, value };
}

/** Reads `Memory >= $(memory)` and `Lab == "$(lab)"`. */
export function macroConditionOf(source: ExpressionText, clause: Expr): Condition | undefined {
  const text = textOf(source, withoutParentheses(clause));
  const [, prefix, attribute, operator, quote, macro] =
    /^(target\.|)([a-z_]\w*)\s*([=!<>?]+)\s*("?)(\$\(\w+\))\4$/i.exec(text) ?? [];
  if (!attribute || !macro || !(operator! in operatorWords)) return undefined;
  return { prefix: prefix!, attribute, operator: operator as Operator, value: { macro, isText: quote !== '' } };
}

export function conditionText({ prefix, attribute, operator, value }: Condition): string {
  return `${prefix}${attribute} ${operator} ${valueText(value)}`;
}

function valueText(value: Condition['value']): string {
  if (typeof value === 'object') return value.isText ? `"${value.macro}"` : value.macro;
  return typeof value === 'string' ? stringText(value) : printValue(value);
}

export function attributeProblem(attribute: string): string | undefined {
  const read = readExpression(attribute);
  const isName = /^\w+$/.test(attribute) && 'root' in read && read.root && attributeOf(read.root);
  return isName ? undefined : `"${attribute}" cannot be an attribute. Pick one from the list, such as TotalMemory.`;
}

/** What typed text stands for. It stays text if it is in quotes, or if the attribute is known to hold text. */
export function typedValue(typed: string, holdsText: boolean): ConditionValue {
  const text = typed.trim();
  const quoted = /^"(.*)"$/.exec(text);
  if (quoted || holdsText) return quoted?.[1] ?? text;
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  if (/^-?\d{1,18}$/.test(text)) return BigInt(text);
  return /^-?\d{1,18}[.,]\d+$/.test(text) ? Number(text.replace(',', '.')) : text;
}
