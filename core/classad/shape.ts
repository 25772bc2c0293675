// Reading an expression's form, for the builders and the checks.
import type { Expr } from './ast.ts';
import { isNumber, type Scalar } from './value.ts';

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

/** The terms joined by `&&`, however they are grouped. Each keeps its own parentheses, so its range can be cut out. */
export function conjuncts(expr: Expr): Expr[] {
  return terms(expr, '&&');
}

/** The same for `||`. */
export function disjuncts(expr: Expr): Expr[] {
  return terms(expr, '||');
}

function terms(expr: Expr, operator: '&&' | '||'): Expr[] {
  const found: Expr[] = [];
  const waiting = [expr];
  for (let next; (next = waiting.pop());) {
    const inner = withoutParentheses(next);
    if (inner.kind === 'binary' && inner.operator === operator) waiting.push(inner.right, inner.left);
    else found.push(next);
  }
  return found;
}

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
