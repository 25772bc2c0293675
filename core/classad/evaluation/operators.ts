import type { BinaryOperator, UnaryOperator } from '../ast.ts';
import { compareIgnoringCase } from '../bytes.ts';
import { largestInteger, smallestInteger, toInt32, wrap } from '../numbers.ts';
import { absoluteTime, relativeTime } from '../times.ts';
import { ERROR, isList, isTime, toNumber, truthOf, typeOf, type Value } from '../value.ts';

export function applyUnary(operator: UnaryOperator, value: Value): Value {
  if (value === undefined) return undefined;
  if (operator === '!') {
    const truth = truthOf(value);
    return truth === ERROR ? ERROR : !truth;
  }
  if (operator === '~') return typeof value === 'bigint' ? ~value : ERROR;
  if (typeof value === 'bigint') return operator === '-' ? wrap(-value) : value;
  if (typeof value === 'number') return operator === '-' ? -value : value;
  if (typeof value !== 'object' || value.kind !== 'reltime') return ERROR;
  return operator === '-' ? relativeTime(-value.seconds) : value;
}

export function applyBinary(operator: BinaryOperator, left: Value, right: Value): Value {
  switch (operator) {
    case '&&':
      return logical(false, left, right);
    case '||':
      return logical(true, left, right);
    case '?:':
      return left === undefined ? right : left;
    case '=?=':
      return identical(left, right);
    case '=!=':
      return applyUnary('!', identical(left, right));
  }
  if (left === ERROR || right === ERROR) return ERROR;
  if (left === undefined || right === undefined) return undefined;
  switch (operator) {
    case '==':
    case '!=':
    case '<':
    case '<=':
    case '>':
    case '>=':
      return compare(operator, left, right);
    case '+':
    case '-':
    case '*':
    case '/':
    case '%':
      return arithmetic(operator, left, right);
    default:
      return typeof left === 'bigint' && typeof right === 'bigint' ? bitwise(operator, left, right) : ERROR;
  }
}

/** `decisive` is the operand that settles the result: true for `||`, false for `&&`. */
function logical(decisive: boolean, left: Value, right: Value): Value {
  const first = truthOf(left);
  if (first === decisive || first === ERROR) return first;
  const second = truthOf(right);
  return first === undefined && second === !decisive ? undefined : second;
}

function identical(left: Value, right: Value): Value {
  if (typeof left !== 'object' || typeof right !== 'object') return left === right;
  if (left.kind === 'abstime' && right.kind === 'abstime') {
    return left.seconds === right.seconds && left.offset === right.offset;
  }
  if (left.kind !== right.kind || (isList(left) && isList(right) && left.fromFunction !== right.fromFunction)) {
    return false;
  }
  return isTime(left) && isTime(right) ? left.seconds === right.seconds : ERROR;
}

type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=';

function compare(operator: Comparison, left: Value, right: Value): Value {
  if (typeof left === 'bigint' && typeof right === 'bigint') return order(operator, left, right);
  if (typeof left === 'string' && typeof right === 'string')
    return order(operator, compareIgnoringCase(left, right), 0);
  if (isTime(left) && isTime(right) && left.kind === right.kind) return order(operator, left.seconds, right.seconds);
  const a = toNumber(left);
  const b = toNumber(right);
  return a === undefined || b === undefined ? ERROR : order(operator, a, b);
}

function order<T extends number | bigint>(operator: Comparison, left: T, right: T): boolean {
  switch (operator) {
    case '==':
      return left === right;
    case '!=':
      return left !== right;
    case '<':
      return left < right;
    case '<=':
      return left <= right;
    case '>':
      return left > right;
    case '>=':
      return left >= right;
  }
}

type Arithmetic = '+' | '-' | '*' | '/' | '%';

function arithmetic(operator: Arithmetic, left: Value, right: Value): Value {
  if (typeof left === 'object' || typeof right === 'object') return timeArithmetic(operator, left, right);
  const a = typeof left === 'boolean' ? BigInt(left) : left;
  const b = typeof right === 'boolean' ? BigInt(right) : right;
  if (typeof a === 'bigint' && typeof b === 'bigint') return integerArithmetic(operator, a, b);
  if (typeof a === 'string' || typeof b === 'string' || operator === '%') return ERROR;
  const result = realArithmetic(operator, Number(a), Number(b));
  // Only this infinity is an error: -1.0/0 and 0.0/0 are values.
  return result === Infinity ? ERROR : result;
}

function integerArithmetic(operator: Arithmetic, left: bigint, right: bigint): Value {
  if (operator === '+') return wrap(left + right);
  if (operator === '-') return wrap(left - right);
  if (operator === '*') return wrap(left * right);
  if (right === 0n) return ERROR;
  if (operator === '%') return left % right;
  return right === -1n && left === smallestInteger ? largestInteger : left / right;
}

function realArithmetic(operator: Arithmetic, left: number, right: number): number {
  if (operator === '+') return left + right;
  if (operator === '-') return left - right;
  return operator === '*' ? left * right : left / right;
}

function timeArithmetic(operator: Arithmetic, left: Value, right: Value): Value {
  const [a, b] = ([left, right] as Value[]).map((value) => (isTime(value) ? value.seconds : toNumber(value)!)) as [
    number,
    number,
  ];
  const offsetOf = (value: Value): number => (isTime(value) && value.kind === 'abstime' ? value.offset : 0);
  switch (`${typeOf(left)} ${operator} ${typeOf(right)}`) {
    case 'abstime + reltime':
    case 'abstime - reltime':
      return absoluteTime(realArithmetic(operator, a, toInt32(b)), offsetOf(left));
    case 'reltime + abstime':
      return absoluteTime(toInt32(a) + b, offsetOf(right));
    case 'abstime - abstime':
    case 'reltime + reltime':
    case 'reltime - reltime':
    case 'reltime * integer':
    case 'reltime * real':
    case 'reltime / integer':
    case 'reltime / real':
    case 'integer * reltime':
    case 'real * reltime':
      return relativeTime(realArithmetic(operator, a, b));
    default:
      return ERROR;
  }
}

/** The processor takes a shift count modulo 64; only `>>` of a negative number is done another way. */
function bitwise(operator: BinaryOperator, left: bigint, right: bigint): bigint {
  if (operator === '&') return left & right;
  if (operator === '|') return left | right;
  if (operator === '^') return left ^ right;
  if (operator === '<<') return wrap(left << (right & 63n));
  if (left >= 0n) return left >> (right & 63n);
  if (operator === '>>>') return (BigInt.asUintN(64, left) >> 1n) >> ((right - 1n) & 63n);
  return right <= 0n ? left : left >> (right > 64n ? 64n : right);
}
