import type { Expr } from './ast.ts';
import type { Ad } from './classad.ts';

export const ERROR: unique symbol = Symbol('error');

/** Seconds since 1970, and the zone it is shown in as seconds east of Greenwich. */
export interface AbsoluteTime {
  kind: 'abstime';
  seconds: number;
  offset: number;
}

export interface RelativeTime {
  kind: 'reltime';
  seconds: number;
}

/** Integers are bigints, reals are numbers, and ClassAd's undefined is JavaScript's. */
export type Scalar = bigint | number | string | boolean | undefined | typeof ERROR | AbsoluteTime | RelativeTime;

/** A list's items stay expressions until something looks at them. */
export interface ListValue {
  kind: 'list';
  items: readonly Expr[];
  /** The ad it was written in; none when it was computed. */
  scope: Scope | undefined;
  /** HTCondor holds a function's list to be of another type than a written one, which `=?=` shows. */
  fromFunction: boolean;
}

/** An ad, with the ads that its names can reach. */
export interface Scope {
  kind: 'classad';
  ad: Ad;
  parent: Scope | undefined;
  /** The other side of a match, where bare names are looked for last. */
  other: Scope | undefined;
}

export type Value = Scalar | ListValue | Scope;

// prettier-ignore
export type ValueType =
  | 'integer' | 'real' | 'string' | 'boolean' | 'undefined' | 'error' | 'list' | 'classad' | 'abstime' | 'reltime';

export function typeOf(value: Value): ValueType {
  switch (typeof value) {
    case 'bigint':
      return 'integer';
    case 'number':
      return 'real';
    case 'string':
      return 'string';
    case 'boolean':
      return 'boolean';
    case 'undefined':
      return 'undefined';
    case 'symbol':
      return 'error';
    default:
      return value.kind;
  }
}

export const isNumber = (value: Value): value is bigint | number =>
  typeof value === 'bigint' || typeof value === 'number';
export const isList = (value: Value): value is ListValue => typeof value === 'object' && value.kind === 'list';
export const isAd = (value: Value): value is Scope => typeof value === 'object' && value.kind === 'classad';
export const isTime = (value: Value): value is AbsoluteTime | RelativeTime =>
  typeof value === 'object' && 'seconds' in value;

/** A value as a condition: numbers count as booleans, and anything else but undefined is an error. */
export function truthOf(value: Value): boolean | undefined | typeof ERROR {
  if (typeof value === 'boolean' || value === undefined) return value;
  if (typeof value === 'bigint') return value !== 0n;
  return typeof value === 'number' ? value !== 0 : ERROR;
}

/** Whether a Requirements expression with this value accepts. */
export function isTrue(value: Value): boolean {
  return truthOf(value) === true;
}

/** Integers, reals and booleans as a number, the way a rank reads them. */
export function toNumber(value: Value): number | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'bigint' || typeof value === 'boolean' ? Number(value) : undefined;
}

/** Unlike `toNumber`, it takes nothing but an integer or a real. */
export function amountOf(value: Value): number | undefined {
  return isNumber(value) ? Number(value) : undefined;
}

/** Whether a version such as "25.7.2" has the language of HTCondor 25. No version means 23. */
export function isVersion25(version: string | undefined): boolean {
  return version !== undefined && parseInt(version) >= 24;
}
