// Reads a comparison, whichever way round it is written, and writes one back.
import { literalExpr, type Expr, type ExprOf } from './ast.ts';
import {
  attributeOf,
  conjuncts,
  disjuncts,
  isConstant,
  literalOf,
  withoutParentheses,
  type AttributeName,
} from './shape.ts';
import type { Scalar } from './value.ts';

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

/** The operator that says the same with its sides swapped, where that is another. */
const mirrored: Partial<Record<Operator, Operator>> = { '<': '>', '>': '<', '<=': '>=', '>=': '<=' };

/** A comparison as seen from one of its sides: from Memory, `5 < Memory` is `Memory > 5`. */
export interface Side {
  node: ExprOf<'binary'>;
  subject: Expr;
  operator: Operator;
  /** Without its parentheses. */
  other: Expr;
  /** Where `other` is a constant. */
  value: Scalar;
}

/** A side that is an attribute of either ad. */
export interface Comparison extends Side {
  attribute: AttributeName;
}

export const isComparing = (expr: Expr): boolean => expr.kind === 'binary' && expr.operator in operatorWords;
export const asksSame = ({ operator }: Pick<Side, 'operator'>): boolean => operator === '==' || operator === '=?=';
export const asksOther = ({ operator }: Pick<Side, 'operator'>): boolean => operator === '!=' || operator === '=!=';

/** The left and then the right, or none for what is no comparison. */
export function sidesOf(expr: Expr): Side[] {
  const node = withoutParentheses(expr);
  if (node.kind !== 'binary' || !isComparing(node)) return [];
  const side = (subject: Expr, operator: Operator, other: Expr): Side => ({
    node,
    subject,
    operator,
    other: withoutParentheses(other),
    value: literalOf(other),
  });
  const operator = node.operator as Operator;
  return [side(node.left, operator, node.right), side(node.right, mirrored[operator] ?? operator, node.left)];
}

/** Two where both sides are attributes. */
export function comparisonsOf(expr: Expr): Comparison[] {
  return sidesOf(expr).flatMap((side) => {
    const attribute = attributeOf(side.subject);
    return attribute ? { ...side, attribute } : [];
  });
}

/** An attribute against a constant. A bare `A` reads as `A == true`, and `!A` as `A == false`. */
export function constantComparisonOf(expr: Expr): Comparison | undefined {
  const inner = withoutParentheses(expr);
  const isNegated = inner.kind === 'unary' && inner.operator === '!';
  const left = isNegated ? inner.operand : inner;
  const { from, to } = inner;
  const flag: Expr = { kind: 'binary', operator: '==', left, right: literalExpr(!isNegated), from, to };
  return comparisonsOf(attributeOf(left) ? flag : inner).find(({ other }) => isConstant(other));
}

/** The constant that the attribute, named in lower case, must equal for the expression to hold. */
export function requiredValue(expr: Expr, name: string): Scalar {
  return conjuncts(expr)
    .flatMap(comparisonsOf)
    .find((each) => asksSame(each) && each.attribute.name === name)?.value;
}

/** The names in `Machine == "a" || Machine == "b"`, if that is all there is. `read` gives each alternative's meaning. */
export function machinesNamedIn(
  expr: Expr,
  read: (alternative: Expr) => (Omit<Comparison, 'value'> & { value: unknown }) | undefined = constantComparisonOf,
): string[] | undefined {
  const names = disjuncts(expr)
    .map(read)
    .map((each) => each?.attribute.name === 'machine' && asksSame(each) && each.value);
  return names.every((name) => typeof name === 'string') ? names : undefined;
}

/** The text of a comparison with its operator or its other side changed. `spell` gives the text of a part that stays. */
export function editedComparison(
  side: Omit<Side, 'value'>,
  spell: (part: Expr) => string,
  { operator = side.operator, other = spell(side.other) }: { operator?: Operator; other?: string },
): string {
  return `${spell(side.subject)} ${operator} ${other}`;
}
