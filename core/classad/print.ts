import type { Expr, ExprOf } from './ast.ts';
import { compareIgnoringCase, toBytes } from './bytes.ts';
import { controlEscapes, isPlainName, type Syntax } from './lexer.ts';
import { general, scientific } from './numbers.ts';
import { timeText } from './times.ts';
import { ERROR, type Value } from './value.ts';

/** `old` is what `-long` shows, `new` what `string()` gives, and `pretty` the indented form of `unparse()`. */
export type Style = Syntax | 'pretty';

const escapeLetters = new Map(Object.entries(controlEscapes).map(([letter, character]) => [character, letter]));

/** The expression as HTCondor prints it, spacing included. */
export function printExpression(expr: Expr, style: Style = 'old'): string {
  return print(expr, style, 0);
}

export function printValue(value: Value, style: Style = 'old'): string {
  if (typeof value === 'string') return `"${escapeText(value, '"', style)}"`;
  if (typeof value === 'number') return printReal(value, style);
  if (value === ERROR) return 'error';
  if (typeof value !== 'object') return String(value);
  switch (value.kind) {
    case 'list':
      return printList(value.items, style, 0);
    case 'classad': {
      const fields = [...value.ad.names()].map((name) => ({ name, value: value.ad.get(name.toLowerCase())! }));
      return printRecord(fields, style, 0);
    }
    default:
      return `${value.kind === 'abstime' ? 'absTime' : 'relTime'}("${timeText(value)}")`;
  }
}

/**
 * The text as it can stand anywhere in a submit file's expression. A final backslash would swallow the closing quote,
 * so such a text is written with a space after it that `substr` takes off again.
 */
export function quoteString(text: string): string {
  return text.endsWith('\\') ? `substr(${printValue(`${text} `)},0,-1)` : printValue(text);
}

function escapeText(text: string, quote: string, style: Style): string {
  if (style === 'old') return text.replaceAll(quote, `\\${quote}`);
  return toBytes(text).replace(/[^ -~]|["'\\]/g, (character) => {
    if (character === quote || character === '\\') return `\\${character}`;
    if (character === '"' || character === "'") return character;
    return `\\${escapeLetters.get(character) ?? character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  });
}

function printReal(real: number, style: Style): string {
  if (real === 0) return Object.is(real, -0) ? '-0.0' : '0.0';
  if (Number.isNaN(real)) return 'real("NaN")';
  if (!Number.isFinite(real)) return real > 0 ? 'real("INF")' : 'real("-INF")';
  if (style !== 'old') return scientific(real);
  const text = general(real, 16);
  return /[.E]/.test(text) ? text : `${text}.0`;
}

function printName(name: string, style: Style): string {
  return isPlainName(name) && name !== 'parent' ? name : `'${escapeText(name, "'", style)}'`;
}

function print(expr: Expr, style: Style, indent: number): string {
  switch (expr.kind) {
    case 'literal':
      return printValue(expr.value, style);
    case 'reference':
      if (!expr.scope) return (expr.absolute ? '.' : '') + printName(expr.name, style);
      return `${print(expr.scope, style, indent)}.${isPlainName(expr.name) ? expr.name : printName(expr.name, style)}`;
    case 'parentheses':
      return `(${print(expr.inner, style, indent)})`;
    case 'unary':
      return ` ${expr.operator}${print(expr.operand, style, indent)}`;
    case 'binary':
      return printChain(expr, style, indent);
    case 'conditional': {
      const [condition, then, otherwise] = [expr.condition, expr.then, expr.otherwise];
      return `${print(condition, style, indent)} ? ${print(then, style, indent)} : ${print(otherwise, style, indent)}`;
    }
    case 'subscript':
      return `${print(expr.container, style, indent)}[${print(expr.index, style, indent)}]`;
    case 'call':
      return `${expr.name}(${expr.args.map((arg) => print(arg, style, indent)).join(',')})`;
    case 'list':
      return printList(expr.items, style, indent);
    case 'record':
      return printRecord(expr.fields, style, indent);
  }
}

/** A loop, since `a || b || …` leans left as deep as it is long. */
function printChain(chain: Expr, style: Style, indent: number): string {
  let text = '';
  let expr = chain;
  for (; expr.kind === 'binary'; expr = expr.left) {
    const word = expr.operator === '=?=' ? 'is' : expr.operator === '=!=' ? 'isnt' : expr.operator;
    text = ` ${style === 'old' ? expr.operator : word} ${print(expr.right, style, indent)}${text}`;
  }
  return print(expr, style, indent) + text;
}

const newLine = (indent: number): string => `\n${' '.repeat(indent)}`;

function printList(items: readonly Expr[], style: Style, indent: number): string {
  if (style !== 'pretty') return `{ ${items.map((item) => print(item, style, 0)).join(',')} }`;
  const lines = items.map((item) => newLine(indent + 6) + print(item, style, indent + 6));
  return `${newLine(indent + 3)}{${lines.join(',')}${newLine(indent + 3)}}`;
}

/** HTCondor keeps an ad's attributes by length of name, then by name; the last value given to a name counts. */
function printRecord(fields: ExprOf<'record'>['fields'], style: Style, indent: number): string {
  const lines = [...Map.groupBy(fields, ({ name }) => name.toLowerCase()).values()]
    .map((same) => ({ name: same[0]!.name, value: same.at(-1)!.value }))
    .sort((a, b) => a.name.length - b.name.length || compareIgnoringCase(a.name, b.name))
    .map(({ name, value }) => `${printName(name, style)} = ${print(value, style, indent + 8)}`);
  if (style !== 'pretty') return `[ ${lines.join('; ')} ]`;
  return `${newLine(indent + 4)}[${lines.map((line) => newLine(indent + 8) + line).join('; ')}${newLine(indent + 4)}]`;
}
