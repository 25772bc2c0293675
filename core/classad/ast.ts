import type { Range } from '../text.ts';
import type { Scalar } from './value.ts';

export type UnaryOperator = '+' | '-' | '!' | '~';

/** `is` and `isnt` parse as `=?=` and `=!=`. */
// prettier-ignore
export type BinaryOperator =
  | '||' | '&&' | '?:' | '|' | '^' | '&' | '==' | '!=' | '=?=' | '=!=' | '<' | '<=' | '>' | '>='
  | '<<' | '>>' | '>>>' | '+' | '-' | '*' | '/' | '%';

/** A ClassAd expression. Each node knows its place in the parsed text, and a `key` is its `name` in lower case. */
export type Expr = Range &
  (
    | { kind: 'literal'; value: Scalar }
    /** `Memory` has no scope; in `TARGET.Memory` the scope is the reference `TARGET`; `.Memory` is absolute. */
    | { kind: 'reference'; name: string; key: string; scope?: Expr; absolute?: boolean }
    | { kind: 'parentheses'; inner: Expr }
    | { kind: 'unary'; operator: UnaryOperator; operand: Expr }
    | { kind: 'binary'; operator: BinaryOperator; left: Expr; right: Expr }
    | { kind: 'conditional'; condition: Expr; then: Expr; otherwise: Expr }
    | { kind: 'subscript'; container: Expr; index: Expr }
    | { kind: 'call'; name: string; key: string; args: Expr[] }
    | { kind: 'list'; items: Expr[] }
    | { kind: 'record'; fields: { name: string; value: Expr }[] }
  );

export type ExprOf<Kind extends Expr['kind']> = Extract<Expr, { kind: Kind }>;

/** A literal that comes from no text. */
export function literalExpr(value: Scalar): Expr {
  return { kind: 'literal', from: 0, to: 0, value };
}

/** A name that comes from no text. */
export function referenceExpr(name: string, scope?: Expr): Expr {
  return { kind: 'reference', from: 0, to: 0, name, key: name.toLowerCase(), scope };
}
