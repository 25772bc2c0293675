import type { Range } from '../text.ts';
import type { BinaryOperator, Expr, ExprOf, UnaryOperator } from './ast.ts';
import { nextToken, type Syntax, type Token } from './lexer.ts';
import { classAdLimits } from './limits.ts';
import { readAbsoluteTime, readRelativeTime } from './times.ts';
import { isVersion25 } from './value.ts';

export interface ParseOptions {
  /** In 'old', the default, a backslash is itself, as in submit files and `-long`. In 'new' it escapes as in C. */
  syntax?: Syntax;
  version?: string;
}

export type ParseResult = { ok: true; expr: Expr } | { ok: false; message: string; range: Range };

const precedence = new Map(
  ['||', '&&', '|', '^', '&', '== != =?= =!=', '< <= > >=', '<< >> >>>', '+ -', '* / %'].flatMap((operators, level) =>
    operators.split(' ').map((operator) => [operator, level] as const),
  ),
);

export function parseExpression(text: string, options: ParseOptions = {}): ParseResult {
  try {
    return { ok: true, expr: new Parser(text, options).whole() };
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, message: error.message, range: error.range };
    throw error;
  }
}

class Refusal {
  readonly message: string;
  readonly range: Range;

  constructor(message: string, { from, to }: Range) {
    this.message = message;
    this.range = { from, to };
  }
}

class Parser {
  private readonly text: string;
  private readonly syntax: Syntax;
  /** `?:` binds loosest of all operators in HTCondor 23, and tightest in 25. */
  private readonly tightDefault: boolean;
  private token: Token;
  private depth = 0;

  constructor(text: string, { syntax = 'old', version }: ParseOptions) {
    this.text = text;
    this.syntax = syntax;
    this.tightDefault = isVersion25(version);
    this.token = nextToken(text, undefined, syntax);
  }

  whole(): Expr {
    const expr = this.expression();
    // HTCondor stops reading after an outermost conditional, and so accepts anything that follows it.
    const isConditional =
      expr.kind === 'conditional' || (expr.kind === 'binary' && expr.operator === '?:' && !this.tightDefault);
    if (this.token.kind !== 'end' && !isConditional) this.expected('an operator');
    return expr;
  }

  private expression(): Expr {
    this.descend();
    let expr = this.binary(0);
    const { from } = expr;
    const isSpaced = !this.at('?:') && this.accept('?');
    if (this.accept(isSpaced ? ':' : '?:')) {
      const right = this.expression();
      expr = { kind: 'binary', from, to: right.to, operator: '?:', left: expr, right };
    } else if (isSpaced) {
      const then = this.expression();
      this.expect(':');
      const otherwise = this.expression();
      expr = { kind: 'conditional', from, to: otherwise.to, condition: expr, then, otherwise };
    }
    this.depth--;
    return expr;
  }

  private binary(loosest: number): Expr {
    let left = this.unary();
    for (;;) {
      const level = this.token.kind === 'symbol' ? precedence.get(this.token.text) : undefined;
      if (level === undefined || level < loosest) return left;
      const operator = this.advance().text as BinaryOperator;
      this.descend();
      const right = this.binary(level + 1);
      this.depth--;
      left = { kind: 'binary', from: left.from, to: right.to, operator, left, right };
    }
  }

  private unary(): Expr {
    if (this.token.kind !== 'symbol' || !'+-!~'.includes(this.token.text)) return this.postfix();
    this.descend();
    const { from, text } = this.advance();
    const operand = this.unary();
    this.depth--;
    return { kind: 'unary', from, to: operand.to, operator: text as UnaryOperator, operand };
  }

  private postfix(): Expr {
    const { depth } = this;
    let expr = this.primary();
    for (const { from } = expr; ; this.descend()) {
      if (this.accept('[')) {
        const index = this.expression();
        expr = { kind: 'subscript', from, to: this.expect(']'), container: expr, index };
      } else if (this.accept('.')) {
        expr = reference(this.name(), from, expr);
      } else if (this.tightDefault && this.accept('?:')) {
        this.descend();
        const right = this.postfix();
        expr = { kind: 'binary', from, to: right.to, operator: '?:', left: expr, right };
      } else {
        this.depth = depth;
        return expr;
      }
    }
  }

  private primary(): Expr {
    const { kind, from, to } = this.token;
    if (kind === 'literal') return { kind, from, to, value: this.advance().value };
    if (kind === 'name') {
      const name = this.advance();
      return this.accept('(') ? this.call(name) : reference(name, from);
    }
    if (this.accept('(')) {
      const inner = this.expression();
      return { kind: 'parentheses', from, to: this.expect(')'), inner };
    }
    if (this.accept('{')) {
      const items = this.items('}');
      return { kind: 'list', from, to: this.expect('}'), items };
    }
    if (this.accept('[')) return this.record(from);
    if (this.accept('.')) return { ...reference(this.name(), from), absolute: true };
    return this.expected('a value');
  }

  private items(closer: ')' | '}'): Expr[] {
    const items: Expr[] = [];
    if (this.at(closer)) return items;
    do items.push(this.expression());
    while (this.accept(',') || (closer === ')' && this.accept(';')));
    return items;
  }

  private call({ text: name, from }: Token): Expr {
    const args = this.items(')');
    const to = this.expect(')');
    const key = name.toLowerCase();
    const only = args.length === 1 && args[0]!.kind === 'literal' ? args[0]!.value : undefined;
    if ((key !== 'abstime' && key !== 'reltime') || typeof only !== 'string') {
      return { kind: 'call', from, to, name, key, args };
    }
    const value = key === 'abstime' ? readAbsoluteTime(only) : readRelativeTime(only);
    if (value) return { kind: 'literal', from, to, value };
    const example = key === 'abstime' ? '2025-03-01T12:00:00Z' : '1+02:30:00';
    throw new Refusal(`This is not a time. Write it like "${example}".`, args[0]!);
  }

  private record(from: number): Expr {
    const fields: ExprOf<'record'>['fields'] = [];
    while (!this.at(']')) {
      while (this.at(';')) this.advance();
      const name = this.name().text;
      if (name === '') this.expected('a name');
      this.expect('=');
      fields.push({ name, value: this.expression() });
      if (!this.at(';')) break;
      while (this.at(';')) this.advance();
    }
    return { kind: 'record', from, to: this.expect(']'), fields };
  }

  private name(): Token {
    return this.token.kind === 'name' ? this.advance() : this.expected('a name');
  }

  private descend(): void {
    if (++this.depth <= classAdLimits.nesting) return;
    throw new Refusal(`This expression is nested more than ${classAdLimits.nesting} deep. Simplify it.`, this.token);
  }

  private advance(): Token {
    const { token } = this;
    this.token = nextToken(this.text, token, this.syntax);
    return token;
  }

  private at(symbol: string): boolean {
    return this.token.kind === 'symbol' && this.token.text === symbol;
  }

  private accept(symbol: string): boolean {
    if (!this.at(symbol)) return false;
    this.advance();
    return true;
  }

  /** Takes the symbol and gives where it ends. */
  private expect(symbol: string): number {
    return this.at(symbol) ? this.advance().to : this.expected(`"${symbol}"`);
  }

  private expected(what: string): never {
    const { kind, text, from, to } = this.token;
    if (kind === 'bad') throw new Refusal(text, this.token);
    if (kind === 'end') throw new Refusal(`The expression ends where ${what} should follow.`, this.token);
    if (this.at('=')) throw new Refusal('Write == to compare; a single = only sets an attribute.', this.token);
    throw new Refusal(`Expected ${what}, but found ${this.text.slice(from, Math.min(to, from + 40))}`, this.token);
  }
}

function reference({ text: name, to }: Token, from: number, scope?: Expr): ExprOf<'reference'> {
  return { kind: 'reference', from, to, name, key: name.toLowerCase(), scope, absolute: false };
}

/** For callers that have no use for the reason why a text is not an expression. */
export function tryParseExpression(text: string, options?: ParseOptions): Expr | undefined {
  const parsed = parseExpression(text, options);
  return parsed.ok ? parsed.expr : undefined;
}
