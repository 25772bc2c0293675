// Reading an expression's form, for the builders and the checks.
import type { BinaryOperator, Expr, ExprOf } from './ast.ts';
import { amountOf, isNumber, type Scalar } from './value.ts';

export interface AttributeName {
  /** In lower case. */
  name: string;
  written: string;
  scope: 'my' | 'target' | undefined;
}

const scopes = new Map<string, AttributeName['scope']>([
  ['my', 'my'],
  ['self', 'my'],
  ['target', 'target'],
  ['other', 'target'],
]);

export function withoutParentheses(expr: Expr): Expr {
  let inner = expr;
  while (inner.kind === 'parentheses') inner = inner.inner;
  return inner;
}

export interface Operand {
  /** With any parentheses of its own, so that its range can be cut out. */
  expr: Expr;
  subtracted: boolean;
}

/**
 * The operands of a chain of one operator, however they are grouped. A sum's chain holds its differences too.
 * With `keepsGroups` it stops at parentheses.
 */
export function operandsOf(root: Expr | undefined, chain: BinaryOperator, { keepsGroups = false } = {}): Operand[] {
  const found: Operand[] = [];
  const waiting = root ? [{ expr: root, subtracted: false }] : [];
  for (let next; (next = waiting.pop());) {
    const link = keepsGroups ? next.expr : withoutParentheses(next.expr);
    const subtracted = chain === '+' && link.kind === 'binary' && link.operator === '-';
    if (next.subtracted || link.kind !== 'binary' || !(subtracted || link.operator === chain)) found.push(next);
    else waiting.push({ expr: link.right, subtracted }, { expr: link.left, subtracted: false });
  }
  return found;
}

export const conjuncts = (root: Expr | undefined): Expr[] => operandsOf(root, '&&').map(({ expr }) => expr);
export const disjuncts = (root: Expr | undefined): Expr[] => operandsOf(root, '||').map(({ expr }) => expr);

export const isLogical = (expr: Expr): expr is ExprOf<'binary'> & { operator: '&&' | '||' } =>
  expr.kind === 'binary' && (expr.operator === '&&' || expr.operator === '||');

/** The attribute, if the expression is just `Name`, `MY.Name` or `TARGET.Name`. */
export function attributeOf(expr: Expr): AttributeName | undefined {
  const inner = withoutParentheses(expr);
  if (inner.kind !== 'reference') return undefined;
  const owner = inner.scope;
  const scope = owner?.kind === 'reference' && !owner.scope ? scopes.get(owner.key) : undefined;
  return owner && !scope ? undefined : { name: inner.key, written: inner.name, scope };
}

/** The value, if the expression is just a constant: a literal, a negated number, or what `quoteString` writes. */
export function literalOf(expr: Expr): Scalar {
  const inner = withoutParentheses(expr);
  if (inner.kind === 'literal') return inner.value;
  if (inner.kind === 'unary' && inner.operator === '-') {
    const size = literalOf(inner.operand);
    return isNumber(size) ? -size : undefined;
  }
  if (inner.kind !== 'call' || inner.key !== 'substr' || inner.args.length !== 3) return undefined;
  const [text, start, length] = inner.args.map(literalOf);
  return typeof text === 'string' && text.endsWith('\\ ') && start === 0n && length === -1n
    ? text.slice(0, -1)
    : undefined;
}

/** Unlike `literalOf`, this tells the literal `undefined` from what is no constant. */
export const isConstant = (expr: Expr): boolean =>
  withoutParentheses(expr).kind === 'literal' || literalOf(expr) !== undefined;

export const numberIn = (expr: Expr): number | undefined => amountOf(literalOf(expr));

/** A number, or a product such as `4 * 3600`. */
export function productOf(outer: Expr): number | undefined {
  const expr = withoutParentheses(outer);
  if (expr.kind !== 'binary' || expr.operator !== '*') return numberIn(expr);
  return (productOf(expr.left) ?? NaN) * (productOf(expr.right) ?? NaN) || undefined;
}

/** The attribute in `time() - Name`, which may be written with `CurrentTime`. */
export function elapsedSince(outer: Expr): AttributeName | undefined {
  const expr = withoutParentheses(outer);
  if (expr.kind !== 'binary' || expr.operator !== '-') return undefined;
  const now = withoutParentheses(expr.left);
  const isNow = now.kind === 'call' ? now.key === 'time' : attributeOf(now)?.name === 'currenttime';
  return isNow ? attributeOf(expr.right) : undefined;
}
