import type { Evaluation } from '../evaluation.ts';
import { Abandoned } from '../limits.ts';
import { toInt32, truncate, wrap } from '../numbers.ts';
import { ERROR, isList, type Scope, type Value } from '../value.ts';
import { type Builtin, type Builtins, eager } from './builtin.ts';
import { realOf } from './conversions.ts';

function rounding(round: (real: number) => number): Builtin {
  return eager(1, 1, ([value]) => {
    if (typeof value === 'bigint') return value;
    const real = realOf(value);
    return real === undefined ? ERROR : truncate(round(real));
  });
}

function roundToEven(real: number): number {
  return Math.abs(real % 1) === 0.5 ? 2 * Math.round(real / 2) : Math.round(real);
}

/** C's pow, which gives 1 in two cases where JavaScript gives NaN. */
function raise(base: number, exponent: number): number {
  return base === 1 || (base === -1 && Math.abs(exponent) === Infinity) ? 1 : base ** exponent;
}

function power([base, exponent]: Value[]): Value {
  const [x, y] = [realOf(base), realOf(exponent)];
  if (x === undefined || y === undefined) return ERROR;
  // HTCondor rounds by adding a half and cutting, so pow(-2, 3) is -7.
  return typeof base === 'bigint' && typeof exponent === 'bigint' && y >= 0 ? truncate(raise(x, y) + 0.5) : raise(x, y);
}

/** The first of the steps that is large enough, or else the next multiple of the last. */
function quantize([value, steps]: Value[], run: Evaluation, scope: Scope): Value {
  const real = realOf(value);
  if (real === undefined) return ERROR;
  let step: Value = isList(steps) ? 0 : steps;
  if (isList(steps)) {
    for (const item of steps.items) {
      step = run.item(steps, item, scope);
      const size = realOf(step);
      if (size === undefined) return ERROR;
      if (size >= real) return step;
    }
  }
  const size = realOf(step);
  if (size === undefined) return ERROR;
  if (Math.abs(size) <= 1e-8) return value;
  if (typeof value === 'bigint' && typeof step === 'bigint') return wrap((wrap(value + step - 1n) / step) * step);
  return Math.ceil(real / size) * size;
}

function random(values: Value[], run: Evaluation): Value {
  const [bound] = values.length > 0 ? values : [1];
  if (typeof bound !== 'bigint' && typeof bound !== 'number') return ERROR;
  const size = typeof bound === 'bigint' ? toInt32(bound) : bound;
  if (size <= 0) throw new Abandoned();
  run.context.onUnknown?.('it is random');
  return typeof bound === 'bigint' ? truncate(run.random() * size) : run.random() * size;
}

export const mathFunctions: Builtins = {
  floor: rounding(Math.floor),
  ceil: rounding(Math.ceil),
  ceiling: rounding(Math.ceil),
  round: rounding(roundToEven),
  pow: eager(2, 2, power),
  quantize: eager(2, 2, quantize),
  random: eager(0, 1, random),
};
