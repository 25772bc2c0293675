// What a condition asks of a machine, where it has a form that words and offers can be made for.
import { mirrored, operatorWords, type Operator } from '../builders/requirements-conditions.ts';
import type { Expr } from '../classad/ast.ts';
import type { Ad } from '../classad/classad.ts';
import { evaluate } from '../classad/evaluate.ts';
import { references } from '../classad/references.ts';
import { attributeOf, withoutParentheses, type AttributeName } from '../classad/shape.ts';
import { amountOf, type Value } from '../classad/value.ts';

/** One attribute of the machine, compared with something that the job alone decides. */
export interface Demand {
  attribute: AttributeName;
  reference: Expr;
  operator: Operator;
  bound: Expr;
  value: Value;
}

const isOfMachine = ({ name, scope }: AttributeName, job: Ad): boolean =>
  scope === 'target' || (scope === undefined && name !== 'currenttime' && !job.get(name));

export function machineAttributes(expr: Expr, job: Ad): AttributeName[] {
  const named = references(expr).filter((reference) => isOfMachine(reference, job));
  return [...new Map(named.map((reference) => [reference.name, reference])).values()];
}

export function demandOf(condition: Expr, job: Ad): Demand | undefined {
  const expr = withoutParentheses(condition);
  if (expr.kind !== 'binary' || !(expr.operator in operatorWords)) return undefined;
  const read = (reference: Expr, operator: Operator, bound: Expr): Demand | undefined => {
    const attribute = attributeOf(reference);
    if (!attribute || !isOfMachine(attribute, job) || machineAttributes(bound, job).length) return undefined;
    const value = evaluate(bound, { my: job });
    return value === undefined && bound.kind !== 'literal'
      ? undefined
      : { attribute, reference, operator, bound, value };
  };
  const operator = expr.operator as Operator;
  return read(expr.left, operator, expr.right) ?? read(expr.right, mirrored[operator] ?? operator, expr.left);
}

export const isEquality = ({ operator }: Demand): boolean => operator === '==' || operator === '=?=';
export const isInequality = ({ operator }: Demand): boolean => operator === '!=' || operator === '=!=';

/** 1 where more of the attribute is better, -1 where less is, and 0 where it is not a bound on a number. */
export function directionOf({ operator, value }: Demand): number {
  return amountOf(value) === undefined ? 0 : Number(operator[0] === '>') - Number(operator[0] === '<');
}

/** Whether it is about nothing but the operating system and the processor. */
export function isAboutSystem(expr: Expr): boolean {
  const named = references(expr);
  return named.length > 0 && named.every(({ name }) => name === 'arch' || name.startsWith('opsys'));
}
