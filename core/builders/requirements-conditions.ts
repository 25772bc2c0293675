// One attribute compared with one value.
import type { Expr } from '../classad/ast.ts';
import { operatorWords, type Operator } from '../classad/comparison.ts';
import { readExpression, textOf, type ExpressionText } from '../classad/expression-text.ts';
import { printValue } from '../classad/print.ts';
import { attributeOf, withoutParentheses } from '../classad/shape.ts';
import { machineComparisonOf, stringText } from '../submit/literal.ts';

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

export function conditionOf(source: ExpressionText, clause: Expr): Condition | undefined {
  const comparison = machineComparisonOf(clause);
  if (!comparison) return undefined;
  const { subject, operator, value } = comparison;
  const [, prefix, attribute] = /^(\w+\.|)(\w+)$/.exec(textOf(source, withoutParentheses(subject))) ?? [];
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
