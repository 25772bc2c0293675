// Functions that decide what is evaluated, or look at expressions rather than values.
import type { Expr, ExprOf } from '../ast.ts';
import { compareIgnoringCase, toBytes } from '../bytes.ts';
import { Abandoned } from '../limits.ts';
import { parseExpression } from '../parse.ts';
import { printExpression } from '../print.ts';
import { walk } from '../references.ts';
import { compileRegex } from '../regex/regex.ts';
import { ERROR, isAd, truthOf, type Scope, type Value } from '../value.ts';
import { eager, lazy, type Builtins } from './builtin.ts';
import type { Evaluation } from './evaluate.ts';
import { stringOf } from './math.ts';

function ifThenElse({ args }: ExprOf<'call'>, run: Evaluation, scope: Scope): Value {
  const truth = truthOf(run.value(args[0]!, scope));
  return typeof truth === 'boolean' ? run.value(args[truth ? 1 : 2]!, scope) : truth;
}

function evaluateText([value]: Value[], run: Evaluation, scope: Scope): Value {
  const text = stringOf(value);
  if (typeof text !== 'string') return ERROR;
  run.spend(text.length * 4);
  const parsed = parseExpression(text, { syntax: 'new', version: run.context.version });
  return parsed.ok ? run.follow(parsed.expr, scope) : ERROR;
}

/** Only a bare name of the ad itself is found; any other reference gives an empty text. */
function unparse({ args: [name] }: ExprOf<'call'>, _run: Evaluation, scope: Scope): Value {
  if (name?.kind !== 'reference') return ERROR;
  const expr = name.scope || name.absolute ? undefined : scope.ad.get(name.key);
  return expr ? printExpression(expr, 'pretty') : '';
}

export const controlFunctions: Builtins = {
  ifThenElse: lazy(3, 3, ifThenElse),
  eval: eager(1, 1, evaluateText),
  unparse: lazy(1, 1, unparse),
  debug: eager(1, 1, ([value]) => value),
};

const builtInNames = new Set(['my', 'self', 'root', 'toplevel', 'currenttime']);

/** The names that an expression needs, at any remove, and its ad lacks. Undefined when they go round in a circle. */
function missingNames(start: Expr, startScope: Scope, run: Evaluation): string[] | undefined {
  const missing = new Map<string, string>();
  const add = (name: string): unknown => missing.has(name.toLowerCase()) || missing.set(name.toLowerCase(), name);
  const path = new Set<Expr>();
  let isSound = true;
  const search = (expr: Expr, scope: Scope): void => {
    if (path.has(expr)) isSound = false;
    path.add(expr);
    walk(expr, (node) => {
      run.spend(10);
      if (!isSound || node.kind !== 'reference') return isSound;
      const owner = node.scope ? run.value(node.scope, scope) : scope;
      if (owner === undefined) add(printExpression(node));
      else if (!isAd(owner)) isSound = false;
      else {
        const found = run.definition({ ...node, scope: undefined }, { ...owner, other: undefined });
        if (found) search(found.expr, found.scope.ad === owner.ad ? owner : found.scope);
        else if (!builtInNames.has(node.key)) add(node.name);
      }
      return false;
    });
    path.delete(expr);
  };
  search(start, startScope);
  return isSound ? [...missing.values()].sort(compareIgnoringCase) : undefined;
}

/** `unresolved(name)` lists them; `unresolved(name, pattern)` says whether any matches. */
function unresolved({ args: [name, patternExpr] }: ExprOf<'call'>, run: Evaluation, scope: Scope): Value {
  if (name?.kind !== 'reference') return ERROR;
  const definition = run.definition(name, scope);
  if (!definition) return undefined;
  const names = (missingNames(definition.expr, definition.scope, run) ?? []).map((each) =>
    each.replace(/^target\./i, ''),
  );
  if (!patternExpr) return names.join(',');
  const pattern = run.value(patternExpr, definition.scope);
  if (typeof pattern !== 'string') throw new Abandoned();
  const regex = compileRegex(toBytes(pattern), 'i', run);
  if (!regex) return ERROR;
  // An empty match does not count.
  return names.some((each) => [...each].some((_, start) => regex.match(toBytes(each), run, start, true)));
}

export const unresolvedFunctions: Builtins = { unresolved: lazy(1, 2, unresolved) };
