import type { ExprOf } from '../ast.ts';
import { fromBytes, lowerAscii, toBytes, upperAscii } from '../bytes.ts';
import { checkStringLength } from '../limits.ts';
import { toInt32 } from '../numbers.ts';
import { ERROR, isList, type Scope, type Value } from '../value.ts';
import { areStrings, eager, lazy, ofStrings, strict, type Builtin, type Builtins } from './builtin.ts';
import type { Evaluation } from './evaluate.ts';
import { stringOf } from './math.ts';
import { listOf } from './structures.ts';

function concatenate({ args }: ExprOf<'call'>, run: Evaluation, scope: Scope): Value {
  let result = '';
  for (const arg of args) {
    const text = stringOf(run.value(arg, scope));
    if (typeof text !== 'string') return text;
    result += text;
    checkStringLength(result.length);
  }
  return result;
}

/** `join(separator, a, b, …)`, `join(separator, list)` or `join(list)`. Undefined items are left out. */
function join(values: Value[], run: Evaluation, scope: Scope): Value {
  const last = values.at(-1);
  const parts: Value[] =
    isList(last) && values.length <= 2
      ? [values.length === 2 ? values[0] : '', ...last.items.map((item) => run.item(last, item, scope))]
      : values;
  const [separator, ...texts] = parts.map((part) => run.weighed(stringOf(part)));
  if (separator === ERROR || texts.includes(ERROR)) return ERROR;
  const defined = texts.filter((text) => typeof text === 'string');
  if (defined.length === 0 && parts.includes(undefined)) return undefined;
  return defined.reduce((joined, text) => {
    checkStringLength(joined.length);
    return joined === '' ? text : joined + String(separator ?? '') + text;
  }, '');
}

function substring(values: Value[]): Value {
  if (values.includes(undefined)) return undefined;
  const [text, offset, length] = values;
  if (typeof text !== 'string' || typeof offset !== 'bigint') return ERROR;
  const rest = toBytes(text).slice(toInt32(offset));
  if (length === undefined) return fromBytes(rest);
  return typeof length === 'bigint' ? fromBytes(rest.slice(0, toInt32(length))) : ERROR;
}

const isSpace = (character: string): boolean => /[ \t-\r]/.test(character);

/** Separators in a row count as one, except that one which is no space gives an empty item when it is repeated. */
function split([text, separators = ', \t']: string[], run: Evaluation): Value {
  const isSeparator = new Set(toBytes(separators));
  const items: string[] = [];
  let item = '';
  let lastSeparator = '';
  for (const byte of toBytes(text!)) {
    if (!isSeparator.has(byte)) {
      item += byte;
      continue;
    }
    if (item !== '' || byte === lastSeparator) items.push(item);
    if (!isSpace(byte)) lastSeparator = byte;
    item = '';
  }
  if (item !== '') items.push(item);
  return listOf(items.map(fromBytes), run);
}

function splitAtSign(withoutSign: (text: string) => string[]): Builtin {
  return ofStrings(1, 1, ([text = ''], run) => {
    const at = text.indexOf('@');
    return listOf(at < 0 ? withoutSign(text) : [text.slice(0, at), text.slice(at + 1)], run);
  });
}

/** A function of two values' bytes, for which undefined counts before error. */
function comparison(compare: (left: string, right: string) => Value): Builtin {
  return eager(2, 2, (values) => {
    if (values.includes(undefined)) return undefined;
    const texts = values.map(stringOf);
    return areStrings(texts) ? compare(toBytes(texts[0]!), toBytes(texts[1]!)) : ERROR;
  });
}

const byteOrder = (left: string, right: string): bigint => (left === right ? 0n : left < right ? -1n : 1n);

/** Runs of digits compare as numbers, and a number with more leading zeros comes first. */
function versionOrder(left: string, right: string): number {
  if (left === right) return 0;
  let difference = 0;
  while (left[difference] === right[difference]) difference++;
  const signedByte = (text: string): number => (text.charCodeAt(difference) << 24) >> 24;
  const byByte = signedByte(left) - signedByte(right);
  let start = difference;
  while (start > 0 && /\d/.test(left[start - 1]!)) start--;
  const [a, b] = [left, right].map((text) => /^\d*/.exec(text.slice(start))![0]) as [string, string];
  if (a === '' || b === '') return byByte;
  const zeros = (digits: string): number => /^0*(?=\d)/.exec(digits)![0].length;
  if (zeros(a) !== zeros(b)) return zeros(b) - zeros(a);
  return zeros(a) > 0 ? byByte : a.length - b.length || byByte;
}

/** HTCondor finds these by any spelling but then knows them by only one, so `versionge` is an error. */
function versionTest(name: string, test: (order: number) => boolean): Builtins {
  const spelled = comparison((left, right) => test(versionOrder(left, right)));
  const misspelled = comparison(() => ERROR);
  return { [name]: (call, run, scope) => (call.name === name ? spelled : misspelled)(call, run, scope) };
}

function versionInRange(values: Value[]): Value {
  if (values[1] === undefined || values[2] === undefined) return undefined;
  const texts = values.map(stringOf);
  if (!areStrings(texts)) return ERROR;
  const [version, lowest, highest] = texts.map(toBytes) as [string, string, string];
  return versionOrder(lowest, version) <= 0 && versionOrder(version, highest) <= 0;
}

export const stringFunctions: Builtins = {
  strcat: lazy(0, Infinity, concatenate),
  join: eager(0, Infinity, join),
  substr: eager(2, 3, substring),
  toUpper: strict(1, 1, ([value]) => upperAscii(stringOf(value) as string)),
  toLower: strict(1, 1, ([value]) => lowerAscii(stringOf(value) as string)),
  split: ofStrings(1, 2, split),
  splitUserName: splitAtSign((user) => [user, '']),
  splitSlotName: splitAtSign((machine) => ['', machine]),
  strcmp: comparison(byteOrder),
  stricmp: comparison((left, right) => byteOrder(lowerAscii(left), lowerAscii(right))),
  versioncmp: comparison((left, right) => BigInt(versionOrder(left, right))),
  ...versionTest('versionLT', (order) => order < 0),
  ...versionTest('versionLE', (order) => order <= 0),
  ...versionTest('versionEQ', (order) => order === 0),
  ...versionTest('versionGE', (order) => order >= 0),
  ...versionTest('versionGT', (order) => order > 0),
  version_in_range: eager(3, 3, versionInRange),
};
