import { operatorWords, type Operator } from '../../builders/requirements-conditions.ts';
import type { Expr, ExprOf } from '../../classad/ast.ts';
import { attributeOf, literalOf, withoutParentheses, type AttributeName } from '../../classad/shape.ts';
import type { Scalar } from '../../classad/value.ts';
import type { Written } from './written.ts';

/** An attribute of either ad against anything, read with the attribute on the left. */
export interface Comparison {
  node: ExprOf<'binary'>;
  attribute: AttributeName;
  reference: Expr;
  operator: Operator;
  other: Expr;
  /** Where `other` is a constant. */
  value: Scalar;
}

export const isComparing = (expr: Expr): boolean => expr.kind === 'binary' && expr.operator in operatorWords;
export const asksSame = ({ operator }: Comparison): boolean => operator === '==' || operator === '=?=';
export const asksOther = ({ operator }: Comparison): boolean => operator === '!=' || operator === '=!=';

const turned = (operator: Operator): Operator =>
  operator.replace(/[<>]/, (sign) => (sign === '<' ? '>' : '<')) as Operator;

/** Two readings where both sides are attributes. */
export function readings(expr: Expr): Comparison[] {
  const node = withoutParentheses(expr);
  if (node.kind !== 'binary' || !isComparing(node)) return [];
  const read = (reference: Expr, operator: Operator, other: Expr): Comparison[] => {
    const attribute = attributeOf(reference);
    if (!attribute) return [];
    return [{ node, attribute, reference, operator, other: withoutParentheses(other), value: literalOf(other) }];
  };
  const operator = node.operator as Operator;
  return [...read(node.left, operator, node.right), ...read(node.right, turned(operator), node.left)];
}

export function comparisonsIn({ nodes }: Written): Comparison[] {
  return nodes.filter(isComparing).flatMap(readings);
}
