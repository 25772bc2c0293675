import type { BinaryOperator, ExprOf } from '../ast.ts';
import { toBytes } from '../bytes.ts';
import { ERROR, isAd, isList, isTrue, toNumber, type Scope, type Value } from '../value.ts';
import { eager, lazy, strict, type Builtin, type Builtins } from './builtin.ts';
import type { Evaluation } from './evaluate.ts';
import { applyBinary } from './operators.ts';
import { listOf, scopeOf } from './structures.ts';

const comparisons = new Map<Value, BinaryOperator>([
  ...(['<', '<=', '==', '!=', '>', '>='] as const).map((operator) => [operator, operator] as const),
  ['is', '=?='],
  ['isnt', '=!='],
]);

function membership(operator: '==' | '=?='): Builtin {
  return eager(2, 2, ([wanted, list], run, scope) => {
    if (list === undefined || (operator === '==' && wanted === undefined)) return undefined;
    if (!isList(list) || isList(wanted) || isAd(wanted) || (operator === '==' && wanted === ERROR)) return ERROR;
    return list.items.some((item) => applyBinary(operator, run.item(list, item, scope), wanted) === true);
  });
}

function size([value]: Value[]): Value {
  if (typeof value === 'string') return BigInt(toBytes(value).length);
  if (isList(value)) return BigInt(value.items.length);
  return isAd(value) ? BigInt([...value.ad.names()].length) : ERROR;
}

/** A function of a list's numbers, which passes over undefined items. */
function ofNumbers(work: (numbers: Value[]) => Value): Builtin {
  return strict(1, 1, ([list], run, scope) => {
    if (!isList(list)) return ERROR;
    const numbers: Value[] = [];
    for (const item of list.items) {
      const value = run.item(list, item, scope);
      if (toNumber(value) !== undefined) numbers.push(value);
      else if (value !== undefined) return ERROR;
    }
    return work(numbers);
  });
}

const sum = (numbers: Value[]): Value => (numbers.length ? numbers.reduce((a, b) => applyBinary('+', a, b)) : 0n);

/** Comparing converts both numbers as adding would, so `max({3, 2.5})` is 3.0. */
function extreme(operator: '<' | '>'): Builtin {
  const better = (best: Value, next: Value): Value => {
    const winner = applyBinary(operator, next, best) ? next : best;
    return typeof best === 'number' || typeof next === 'number' ? Number(winner) : BigInt(winner as bigint | boolean);
  };
  return ofNumbers((numbers) => (numbers.length ? numbers.reduce(better) : undefined));
}

function listComparison(needsAll: boolean): Builtin {
  return lazy(3, 3, ({ args }, run, scope) => {
    const name = run.value(args[0]!, scope);
    const operator = comparisons.get(name);
    if (!operator) return name === undefined ? undefined : ERROR;
    const list = run.value(args[1]!, scope);
    if (!isList(list)) return list === undefined ? undefined : ERROR;
    const other = run.value(args[2]!, scope);
    for (const item of list.items) {
      const result = applyBinary(operator, run.item(list, item, scope), other);
      // The first undefined comparison ends the search, even for anyCompare.
      if (result !== needsAll) return result ?? false;
    }
    return needsAll;
  });
}

/** The first argument's value inside each ad of the second. A name stands for its expression, not its value. */
function inEachAd({ args }: ExprOf<'call'>, run: Evaluation, scope: Scope): Value[] | undefined | typeof ERROR {
  const written = args[0]!;
  const expr = (written.kind === 'reference' && run.definition(written, scope)?.expr) || written;
  const list = run.contained(() => run.value(args[1]!, scope));
  if (!isList(list)) return list === undefined ? undefined : ERROR;
  return list.items.map((item) =>
    run.contained(() => {
      const nested = run.item(list, item, scope);
      if (!isAd(nested)) return nested === undefined ? undefined : ERROR;
      let outermost = nested;
      while (outermost.parent) outermost = outermost.parent;
      return run.follow(expr, scopeOf(nested.ad, nested.parent, outermost.other));
    }),
  );
}

export const listFunctions: Builtins = {
  member: membership('=='),
  identicalMember: membership('=?='),
  size: strict(1, 1, size),
  sum: ofNumbers(sum),
  avg: ofNumbers((numbers) => (numbers.length ? applyBinary('/', sum(numbers), numbers.length) : 0n)),
  min: extreme('<'),
  max: extreme('>'),
  anyCompare: listComparison(false),
  allCompare: listComparison(true),
  countMatches: lazy(2, 2, (call, run, scope) => {
    const results = inEachAd(call, run, scope) ?? [];
    return results === ERROR ? ERROR : BigInt(results.filter(isTrue).length);
  }),
  evalInEachContext: lazy(2, 2, (call, run, scope) => {
    const results = inEachAd(call, run, scope);
    return Array.isArray(results) ? listOf(results, run) : results;
  }),
};
