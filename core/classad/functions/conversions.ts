import { lowerAscii } from '../bytes.ts';
import { readReal, truncate } from '../numbers.ts';
import { printValue } from '../print.ts';
import { timeText, wholeSeconds } from '../times.ts';
import { ERROR, isTime, toNumber, truthOf, typeOf, type Value, type ValueType } from '../value.ts';
import { type Builtin, type Builtins, eager, strict } from './builtin.ts';

/** What `real()` gives, or undefined where that is no number. */
export function realOf(value: Value): number | undefined {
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
