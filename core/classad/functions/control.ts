// Functions that decide what is evaluated, or look at expressions rather than values.
import type { ExprOf } from '../ast.ts';
import type { Evaluation } from '../evaluation.ts';
import { parseExpression } from '../parse.ts';
import { printExpression } from '../print.ts';
import { ERROR, type Scope, truthOf, type Value } from '../value.ts';
import { type Builtins, eager, lazy } from './builtin.ts';
import { stringOf } from './conversions.ts';

function ifThenElse({ args }: ExprOf<'call'>, run: Evaluation, scope: Scope): Value {
  const truth = truthOf(run.value(args[0]!, scope));
  return typeof truth === 'boolean' ? run.value(args[truth ? 1 : 2]!, scope) : truth;
}

function evaluateText([value]: Value[], run: Evaluation, scope: Scope): Value {
  const text = stringOf(value);
  if (typeof text !== 'string') return ERROR;
  run.spend(text.length * 4);
  const parsed = parseExpression(text, { syntax: 'new', version: run.context.version });
  return parsed.ok ? run.follow(parsed.expr, scope) : ERROR;
}

/** Only a bare name of the ad itself is found; any other reference gives an empty text. */
function unparse({ args: [name] }: ExprOf<'call'>, _run: Evaluation, scope: Scope): Value {
  if (name?.kind !== 'reference') return ERROR;
  const expr = name.scope || name.absolute ? undefined : scope.ad.get(name.key);
  return expr ? printExpression(expr, 'pretty') : '';
}

export const controlFunctions: Builtins = {
  ifThenElse: lazy(3, 3, ifThenElse),
  eval: eager(1, 1, evaluateText),
  unparse: lazy(1, 1, unparse),
  debug: eager(1, 1, ([value]) => value),
};
