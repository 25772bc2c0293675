// Takes a command's expression apart, and changes one part of it while the others keep every byte.
import { liveMacrosIn } from '../macro-syntax.ts';
import { isWithin, textAt, type Range } from '../text.ts';
import type { BinaryOperator, Expr, ExprOf } from './ast.ts';
import { parseExpression } from './parse.ts';
import { attributeOf, withoutParentheses } from './shape.ts';

export interface ExpressionText {
  text: string;
  /** Undefined for no text. A macro stands in it as a name of the same length. */
  root: Expr | undefined;
  macros: Range[];
}

export interface Unreadable {
  text: string;
  problem: string;
}

/** A sum's chain holds its differences too. */
export type Chain = '&&' | '||' | '+';

const matchTimeMacro = /\$\$\((?:\[.*?\]|[^()]*)\)/g;

function macrosIn(text: string): Range[] {
  const atMatch = [...text.matchAll(matchTimeMacro)].map(({ index, 0: all }) => ({
    from: index,
    to: index + all.length,
  }));
  return [...atMatch, ...liveMacrosIn(text)];
}

function masked(text: string, macros: Range[], filler: string): string {
  const characters = text.split('');
  for (const { from, to } of macros) characters.fill(filler, from, to);
  return characters.join('');
}

export function readExpression(text: string): ExpressionText | Unreadable {
  if (!text.trim()) return { text: '', root: undefined, macros: [] };
  const macros = macrosIn(text);
  const asName = parseExpression(masked(text, macros, '_'));
  if (asName.ok) return { text, root: asName.expr, macros };
  const asDigits = parseExpression(masked(text, macros, '1'));
  return asDigits.ok ? { text, root: asDigits.expr, macros } : { text, problem: asName.message };
}

export function problemWith(text: string): string | undefined {
  const read = readExpression(text);
  return 'problem' in read ? read.problem : undefined;
}

export function holdsMacro({ macros }: ExpressionText, { from, to }: Range): boolean {
  return macros.some((macro) => macro.from < to && macro.to > from);
}

/** The lower-case name of an attribute that is not expressly the job's own. */
export function machineAttribute(expr: Expr): string | undefined {
  const attribute = attributeOf(expr);
  return attribute?.scope === 'my' ? undefined : attribute?.name;
}

/** Whether the text would be torn apart as one operand of the chain. A macro may expand to anything. */
function needsParentheses(source: ExpressionText, chain: Chain): boolean {
  const loose: BinaryOperator[] = chain === '&&' ? ['||', '?:'] : ['?:'];
  const waiting = source.root ? [source.root] : [];
  for (let expr = waiting.pop(); expr; expr = waiting.pop()) {
    if (expr.kind === 'conditional' || (expr.kind === 'reference' && holdsMacro(source, expr))) return true;
    if (expr.kind === 'unary') waiting.push(expr.operand);
    if (expr.kind !== 'binary') continue;
    if (chain === '+' ? !'+-*/%'.includes(expr.operator) : loose.includes(expr.operator)) return true;
    waiting.push(expr.left, expr.right);
  }
  return false;
}

function asOperand(text: string, chain: Chain): string {
  const source = readExpression(text);
  return 'problem' in source || needsParentheses(source, chain) ? `(${text})` : text;
}

/** Empty texts are left out. */
export function joinParts(texts: readonly string[], chain: Chain): string {
  const present = texts.filter(Boolean);
  return present.length === 1 ? present[0]! : present.map((text) => asOperand(text, chain)).join(` ${chain} `);
}

/** The text of `root` with some of its parts replaced inside their own parentheses. An empty text removes a part. */
export function replaceParts(
  source: ExpressionText,
  chain: Chain,
  changes: ReadonlyMap<Expr, string>,
  root: Expr | undefined = source.root,
): string {
  const between = (from: number, to: number): string => source.text.slice(from, to);
  const changed = [...changes.keys()];

  function rewrite(expr: Expr): string {
    if (!changed.some((part) => isWithin(part, expr))) return textAt(source, expr);
    const inner = withoutParentheses(expr);
    const inBrackets = (text: string): string =>
      text && between(expr.from, inner.from) + text + between(inner.to, expr.to);
    const replacement = changes.get(expr);
    if (replacement !== undefined) {
      return inBrackets(expr === inner && expr !== root ? asOperand(replacement, chain) : replacement);
    }
    const link = inner as ExprOf<'binary'>;
    const left = rewrite(link.left) || (link.operator === '-' && rewrite(link.right) ? '0' : '');
    const right = rewrite(link.right);
    return inBrackets(left && right ? left + between(link.left.to, link.right.from) + right : left || right);
  }

  return root ? rewrite(root) : '';
}
