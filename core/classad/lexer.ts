import type { Range } from '../text.ts';
import { fromBytes, toBytes } from './bytes.ts';
import { wrap } from './numbers.ts';
import { ERROR, type Scalar } from './value.ts';

export type Syntax = 'old' | 'new';

/** `text` is a name, a symbol, or for a bad token what is wrong with it. */
export interface Token extends Range {
  kind: 'literal' | 'name' | 'symbol' | 'bad' | 'end';
  text: string;
  value: Scalar;
}

const blank = /[ \t-\r]+|\/\/[^\n]*|\/\*.*?\*\//sy;
const number = /-?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d*)?/iy;
const word = /[A-Za-z_]\w*/y;
const symbol = /=[?!]=|>>>|<<|>>|[<>=!]=|&&|\|\||\?:|[-+*/%~^?:;,.[\](){}&|<>=!]/y;

const constants = new Map<string, Scalar>([
  ['true', true],
  ['false', false],
  ['undefined', undefined],
  ['error', ERROR],
]);
const wordOperators = new Map([
  ['is', '=?='],
  ['isnt', '=!='],
]);
export const controlEscapes: Record<string, string> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

export function isPlainName(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name) && !constants.has(name.toLowerCase()) && !wordOperators.has(name.toLowerCase());
}

/** The token that follows `previous`. After an operand a minus is an operator; elsewhere it is part of a number. */
export function nextToken(text: string, previous: Token | undefined, syntax: Syntax): Token {
  let from = previous?.to ?? 0;
  for (let gap; (gap = matchAt(blank, text, from));) from += gap.length;
  if (from >= text.length) return token('end', '', from, from);
  const first = text[from]!;
  if (first === '"' || first === "'") return syntax === 'old' ? oldString(text, from) : newString(text, from);
  if (text.startsWith('/*', from)) return token('bad', 'This comment has no closing */.', from, text.length);

  const name = matchAt(word, text, from);
  if (name) return wordToken(name, from);
  const afterOperand = previous && (previous.kind !== 'symbol' || ')]}.'.includes(previous.text));
  const digits = first === '-' && afterOperand ? undefined : matchAt(number, text, from);
  if (digits) return numberToken(digits, from);
  const operator = matchAt(symbol, text, from);
  if (operator) return token('symbol', operator, from, from + operator.length);

  const character = String.fromCodePoint(text.codePointAt(from)!);
  const advice = /[“”„‘’]/.test(character) ? ' Use straight quotes (").' : '';
  const shown = /\s/.test(character) ? 'a special space' : character;
  return token('bad', `An expression can't contain ${shown}.${advice}`, from, from + character.length);
}

function token(kind: Token['kind'], text: string, from: number, to: number, value?: Scalar): Token {
  return { kind, text, from, to, value };
}

function matchAt(pattern: RegExp, text: string, position: number): string | undefined {
  pattern.lastIndex = position;
  return pattern.test(text) ? text.slice(position, pattern.lastIndex) : undefined;
}

function wordToken(name: string, from: number): Token {
  const key = name.toLowerCase();
  const to = from + name.length;
  if (constants.has(key)) return token('literal', name, from, to, constants.get(key));
  const operator = wordOperators.get(key);
  return operator ? token('symbol', operator, from, to) : token('name', name, from, to);
}

function numberToken(digits: string, from: number): Token {
  const to = from + digits.length;
  if (/\.(?!\d)|e[+-]?$/i.test(digits)) return token('bad', `The number ${digits} is not finished.`, from, to);
  if (/[.e]/i.test(digits)) return token('literal', digits, from, to, Number(digits));
  if (/^0\d|^-0\d*[89]/.test(digits)) return token('bad', "A whole number can't start with 0.", from, to);
  // HTCondor reads an integer that does not fit in 64 bits as 0.
  const integer = Math.abs(Number(digits)) < 1e19 ? BigInt(digits) : 0n;
  return token('literal', digits, from, to, wrap(integer) === integer ? integer : 0n);
}

function quoted(text: string, from: number, to: number, content: string): Token {
  return text[from] === '"' ? token('literal', '', from, to, content) : token('name', content, from, to);
}

const unclosed = (text: string, from: number): Token =>
  token('bad', `This text has no closing ${text[from]}.`, from, text.length);

/** A backslash is itself, except before a quote that is not the last thing on the line. */
function oldString(text: string, from: number): Token {
  const quote = text[from]!;
  let end = text.indexOf(quote, from + 1);
  while (end > 0 && text[end - 1] === '\\' && end + 1 < text.length && text[end + 1] !== '\n') {
    end = text.indexOf(quote, end + 1);
  }
  if (end < 0) return unclosed(text, from);
  return quoted(text, from, end + 1, text.slice(from + 1, end).replaceAll(`\\${quote}`, quote));
}

/** Escapes are C's, and neighbouring strings are joined. */
function newString(text: string, from: number): Token {
  const quote = text[from]!;
  let raw = '';
  let to = from;
  for (let start = from; text[start] === quote; start = to + (matchAt(/[ \t-\r]+/y, text, to)?.length ?? 0)) {
    to = start + 1;
    while (to < text.length && text[to] !== quote) to += text[to] === '\\' ? 2 : 1;
    if (to >= text.length) return unclosed(text, from);
    raw += text.slice(start + 1, to++);
  }
  const bytes = toBytes(raw).replace(/\\(?:([0-3][0-7]{2}|[0-7]{1,2})|(.))/gs, (_, octal: string, other: string) =>
    octal ? String.fromCharCode(parseInt(octal, 8)) : (controlEscapes[other] ?? other),
  );
  if (bytes.includes('\0')) return token('bad', "A text can't contain the character \\0.", from, to);
  return quoted(text, from, to, fromBytes(bytes));
}
