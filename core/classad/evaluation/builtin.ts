import type { ExprOf } from '../ast.ts';
import { checkStringLength } from '../limits.ts';
import { ERROR, type Scope, type Value } from '../value.ts';
import type { Evaluation } from './evaluate.ts';

export type Builtin = (call: ExprOf<'call'>, run: Evaluation, scope: Scope) => Value;
export type Builtins = Record<string, Builtin>;

/** A function of between `fewest` and `most` arguments that evaluates them itself. */
export function lazy(fewest: number, most: number, work: Builtin): Builtin {
  return (call, run, scope) => {
    if (call.args.length < fewest || call.args.length > most) return ERROR;
    const result = run.weighed(work(call, run, scope));
    if (typeof result === 'string') checkStringLength(result.length);
    return result;
  };
}

/** A function of its arguments' values. */
export function eager(
  fewest: number,
  most: number,
  work: (values: Value[], run: Evaluation, scope: Scope) => Value,
): Builtin {
  return lazy(fewest, most, ({ args }, run, scope) =>
    work(
      args.map((arg) => run.weighed(run.value(arg, scope))),
      run,
      scope,
    ),
  );
}

export const areStrings = (values: Value[]): values is string[] => values.every((value) => typeof value === 'string');

/** A function of strings, for which any other argument is an error, even an undefined one. */
export function ofStrings(fewest: number, most: number, work: (texts: string[], run: Evaluation) => Value): Builtin {
  return eager(fewest, most, (values, run) => (areStrings(values) ? work(values, run) : ERROR));
}

/** A function that is an error if any argument is, and otherwise undefined if any is. */
export function strict(
  fewest: number,
  most: number,
  work: (values: Value[], run: Evaluation, scope: Scope) => Value,
): Builtin {
  return eager(fewest, most, (values, run, scope) => {
    if (values.includes(ERROR)) return ERROR;
    return values.includes(undefined) ? undefined : work(values, run, scope);
  });
}
