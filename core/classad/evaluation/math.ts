import { lowerAscii } from '../bytes.ts';
import { Abandoned } from '../limits.ts';
import { readReal, toInt32, truncate, wrap } from '../numbers.ts';
import { printValue } from '../print.ts';
import { timeText, wholeSeconds } from '../times.ts';
import { ERROR, isList, isTime, toNumber, truthOf, typeOf, type Scope, type Value, type ValueType } from '../value.ts';
import { eager, strict, type Builtin, type Builtins } from './builtin.ts';
import type { Evaluation } from './evaluate.ts';

/** What `real()` gives, or undefined where that is no number. */
function realOf(value: Value): number | undefined {
  if (typeof value === 'string') return readReal(value);
  return isTime(value) ? wholeSeconds(value) : toNumber(value);
}

export function integerOf(value: Value): bigint | undefined {
  if (typeof value === 'bigint') return value;
  const real = realOf(value);
  return real === undefined ? undefined : truncate(real);
}

export function stringOf(value: Value): string | undefined | typeof ERROR {
  if (typeof value === 'string' || value === undefined || value === ERROR) return value;
  return isTime(value) ? timeText({ ...value, seconds: wholeSeconds(value) }) : printValue(value, 'new');
}

function booleanOf(value: Value): Value {
  if (typeof value === 'string') {
    const word = lowerAscii(value);
    return word === 'true' || word === 'false' ? word === 'true' : undefined;
  }
  return truthOf(typeOf(value) === 'reltime' ? realOf(value) : value);
}

const is = (type: ValueType): Builtin => eager(1, 1, ([value]) => typeOf(value) === type);

export const conversionFunctions: Builtins = {
  isUndefined: is('undefined'),
  isError: is('error'),
  isString: is('string'),
  isInteger: is('integer'),
  isReal: is('real'),
  isList: is('list'),
  isClassAd: is('classad'),
  isBoolean: is('boolean'),
  isAbstime: is('abstime'),
  isReltime: is('reltime'),
  int: strict(1, 1, ([value]) => integerOf(value) ?? ERROR),
  real: strict(1, 1, ([value]) => realOf(value) ?? ERROR),
  string: strict(1, 1, ([value]) => stringOf(value)),
  bool: strict(1, 1, ([value]) => booleanOf(value)),
};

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
