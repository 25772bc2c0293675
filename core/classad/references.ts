import type { Range } from '../text.ts';
import type { Expr } from './ast.ts';
import { attributeOf, type AttributeName } from './shape.ts';

export interface Reference extends AttributeName {
  /** The whole reference, with its MY. or TARGET. */
  range: Range;
}

function childrenOf(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case 'literal':
      return [];
    case 'reference':
      return expr.scope ? [expr.scope] : [];
    case 'parentheses':
      return [expr.inner];
    case 'unary':
      return [expr.operand];
    case 'binary':
      return [expr.left, expr.right];
    case 'conditional':
      return [expr.condition, expr.then, expr.otherwise];
    case 'subscript':
      return [expr.container, expr.index];
    case 'call':
      return expr.args;
    case 'list':
      return expr.items;
    case 'record':
      return expr.fields.map(({ value }) => value);
  }
}

/** Visits every node, parents first and in the order written. Returning false skips a node's children. */
export function walk(expr: Expr, visit: (node: Expr) => unknown): void {
  const waiting = [expr];
  for (let node; (node = waiting.pop());) {
    if (visit(node) === false) continue;
    for (const child of childrenOf(node).toReversed()) waiting.push(child);
  }
}

/** The attributes of either ad that the expression names, in order. `a.b` names `a`; `[a = 1; b = a]` names none. */
export function references(expr: Expr): Reference[] {
  const found: Reference[] = [];
  walk(expr, (node) => {
    if (node.kind === 'record') {
      const own = new Set(node.fields.map(({ name }) => name.toLowerCase()));
      for (const inner of node.fields.flatMap(({ value }) => references(value))) {
        if (inner.scope === 'target' || !own.has(inner.name)) found.push(inner);
      }
      return false;
    }
    const attribute = node.kind === 'reference' ? attributeOf(node) : undefined;
    if (attribute) found.push({ ...attribute, range: { from: node.from, to: node.to } });
    return !attribute;
  });
  return found;
}
