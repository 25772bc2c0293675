// Lists and ads that are made while evaluating.
import { literalExpr, type Expr } from '../ast.ts';
import { ClassAd, type Ad } from '../classad.ts';
import { walk } from '../references.ts';
import { isAd, isList, type ListValue, type Scalar, type Scope, type Value } from '../value.ts';
import type { Evaluation } from './evaluate.ts';

export function scopeOf(ad: Ad, parent?: Scope, other?: Scope): Scope {
  return { kind: 'classad', ad, parent, other };
}

export function listOf(values: readonly Value[], run: Evaluation): ListValue {
  return { kind: 'list', items: values.map((value) => exprOf(value, run)), scope: undefined, fromFunction: true };
}

export function adOf(values: Record<string, Scalar>): Scope {
  const ad = new ClassAd();
  for (const [name, value] of Object.entries(values)) ad.setValue(name, value);
  return scopeOf(ad);
}

/** A value as an item of a computed list. It is charged in full, so a list can't outgrow the limit on steps. */
export function exprOf(value: Value, run: Evaluation): Expr {
  let expr: Expr;
  if (isList(value)) expr = { kind: 'list', from: 0, to: 0, items: [...value.items] };
  else if (isAd(value)) {
    const fields = [...value.ad.names()].map((name) => ({ name, value: value.ad.get(name.toLowerCase())! }));
    expr = { kind: 'record', from: 0, to: 0, fields };
  } else expr = literalExpr(value);
  walk(expr, (node) => {
    run.spend(10);
    if (node.kind === 'literal') run.weighed(node.value);
  });
  return expr;
}
