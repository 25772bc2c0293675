import type { BinaryOperator, Expr } from '../../classad/ast.ts';
import { tryParseExpression } from '../../classad/parse.ts';
import { printExpression } from '../../classad/print.ts';
import { references } from '../../classad/references.ts';
import { attributeOf, conjuncts, literalOf, operandsOf, withoutParentheses } from '../../classad/shape.ts';

/** Under late materialization the rules first see the cluster ad, which alone has no GlobalJobId. */
export const REAL_JOB = 'GlobalJobId isnt undefined';

/** The terms joined by `&&`, without their own parentheses. Text that does not parse is one term. */
export function clausesOf(text: string): string[] {
  const root = tryParseExpression(text);
  if (!root) return text.trim() ? [text.trim()] : [];
  const terms = conjuncts(root).map(withoutParentheses);
  return terms.filter((term) => literalOf(term) !== true).map(({ from, to }) => text.slice(from, to));
}

export function attributesIn(clause: string): string[] {
  const expr = tryParseExpression(clause);
  return expr ? [...new Set(references(expr).map(({ name }) => name))] : [];
}

// prettier-ignore
const opposites: Partial<Record<BinaryOperator, BinaryOperator>> = {
  '<': '>=', '>=': '<', '>': '<=', '<=': '>', '==': '!=', '!=': '==', '=?=': '=!=', '=!=': '=?=', '&&': '||', '||': '&&',
};

const spelling = (expr: Expr): string => attributeOf(expr)?.name ?? printExpression(withoutParentheses(expr));

function formOf(whole: Expr, negated: boolean): string {
  const expr = withoutParentheses(whole);
  if (expr.kind === 'unary' && expr.operator === '!') return formOf(expr.operand, !negated);
  if (expr.kind === 'call' && expr.key === 'isundefined' && expr.args[0]) {
    return `${spelling(expr.args[0])} ${negated ? '=!=' : '=?='} undefined`;
  }
  const opposite = expr.kind === 'binary' && opposites[expr.operator];
  if (expr.kind === 'binary') {
    const { operator, left, right } = expr;
    const constant = literalOf(right);
    if (operator === '?:' && constant === false) return formOf(left, negated);
    if (typeof constant === 'boolean' && ['==', '=?=', '!=', '=!='].includes(operator)) {
      return formOf(left, negated !== (constant === operator.includes('!')));
    }
    if (opposite && (operator === '&&' || operator === '||')) {
      const operands = operandsOf(expr, operator).map((operand) => formOf(operand.expr, negated));
      return `(${operands.sort().join(` ${negated ? opposite : operator} `)})`;
    }
    if (opposite) return `${spelling(left)} ${negated ? opposite : operator} ${spelling(right)}`;
  }
  return `${negated ? '!' : ''}${spelling(expr)}`;
}

/** The same text for the usual ways to write one test: `!(A < 4)`, `(A < 4) =!= true` and `MY.A >= 4`. */
export function normalForm(clause: string, { negated = false } = {}): string {
  const expr = tryParseExpression(clause);
  return expr ? formOf(expr, negated) : `${negated ? '!' : ''}${clause}`;
}
