import { literalExpr, type Expr } from './ast.ts';
import { parseExpression } from './parse.ts';
import { printExpression } from './print.ts';
import { ERROR, type Scalar } from './value.ts';

/** What the evaluator needs of an ad. */
export interface Ad {
  get(lowerCaseName: string): Expr | undefined;
  /** The names as they were written. */
  names(): Iterable<string>;
}

/** An attribute has its text, its expression or both; the missing one is made when it is first asked for. */
interface Attribute {
  name: string;
  text: string | undefined;
  expr: Expr | undefined;
}

/** Named expressions. Names ignore case and keep the spelling they first had. */
export class ClassAd implements Ad {
  private attributes = new Map<string, Attribute>();
  private readonly version: string | undefined;

  /** `version` is the HTCondor whose grammar the texts are in. */
  constructor(texts: Record<string, string> = {}, version?: string) {
    this.version = version;
    for (const [name, text] of Object.entries(texts)) this.setText(name, text);
  }

  /** A text that does not parse counts as `error`. */
  get(lowerCaseName: string): Expr | undefined {
    const attribute = this.attributes.get(lowerCaseName);
    if (attribute && !attribute.expr) {
      const parsed = parseExpression(attribute.text!, { version: this.version });
      attribute.expr = parsed.ok ? parsed.expr : literalExpr(ERROR);
    }
    return attribute?.expr;
  }

  names(): string[] {
    return Array.from(this.attributes.values(), ({ name }) => name);
  }

  set(name: string, expr: Expr): void {
    this.put(name, undefined, expr);
  }

  setText(name: string, text: string): void {
    this.put(name, text, undefined);
  }

  setValue(name: string, value: Scalar): void {
    this.set(name, literalExpr(value));
  }

  text(name: string): string | undefined {
    const attribute = this.attributes.get(name.toLowerCase());
    return attribute && (attribute.text ??= printExpression(attribute.expr!));
  }

  has(name: string): boolean {
    return this.attributes.has(name.toLowerCase());
  }

  delete(name: string): void {
    this.attributes.delete(name.toLowerCase());
  }

  clone(): ClassAd {
    const copy = new ClassAd({}, this.version);
    copy.attributes = new Map(this.attributes);
    return copy;
  }

  toRecord(): Record<string, string> {
    return Object.fromEntries(this.names().map((name) => [name, this.text(name)!]));
  }

  private put(name: string, text: string | undefined, expr: Expr | undefined): void {
    const key = name.toLowerCase();
    this.attributes.set(key, { name: this.attributes.get(key)?.name ?? name, text, expr });
  }
}
