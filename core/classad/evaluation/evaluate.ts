import type { Expr, ExprOf } from '../ast.ts';
import { ClassAd, type Ad } from '../classad.ts';
import { Abandoned, classAdLimits } from '../limits.ts';
import { toInt32 } from '../numbers.ts';
import { parseExpression } from '../parse.ts';
import { printValue } from '../print.ts';
import {
  ERROR,
  isAd,
  isList,
  isVersion25,
  truthOf,
  typeOf,
  type ListValue,
  type Scalar,
  type Scope,
  type Value,
  type ValueType,
} from '../value.ts';
import { builtins } from './functions.ts';
import { applyBinary, applyUnary } from './operators.ts';
import { exprOf, scopeOf } from './structures.ts';

export interface Context {
  my?: Ad;
  target?: Ad;
  /** Seconds since 1970, for `time()` and its kin. */
  now?: number;
  /** For `random()`. */
  seed?: number;
  /** The HTCondor version to follow; 23 by default. */
  version?: string;
  /** Called when the value may not be the pool's. The reason completes "Perch can't tell, because …". */
  onUnknown?: (reason: string) => void;
  /** Called when HTCondor gives up, as on a circle of references, rather than arrive at `error`. */
  onGiveUp?: () => void;
  /** Called when the value depends on `now`. */
  onClock?: () => void;
  /** Told how much of `classAdLimits.steps` the evaluation took. */
  onSteps?: (steps: number) => void;
}

export function evaluate(expr: Expr, context: Context = {}): Value {
  if (expr.kind === 'literal') return literalValue(expr.value);
  const run = new Evaluation(context);
  try {
    return run.value(expr, run.root);
  } catch (error) {
    // Deep expressions that refer to one another can fill the stack while each is within the limits.
    const ending = error instanceof RangeError ? new Abandoned('it is nested too deeply') : error;
    if (!(ending instanceof Abandoned)) throw error;
    if (ending.reason) context.onUnknown?.(ending.reason);
    else context.onGiveUp?.();
    return ERROR;
  } finally {
    context.onSteps?.(run.stepsTaken);
  }
}

/** The value of an attribute of `context.my`; undefined when it has none. */
export function evaluateAttribute(name: string, context: Context): Value {
  const expr = context.my?.get(name.toLowerCase());
  return expr && evaluate(expr, context);
}

const emptyAd = new ClassAd();

/** An attribute's expression, with the ad in which its names are looked up. */
export interface Definition {
  expr: Expr;
  scope: Scope;
}

/** HTCondor reads a written duration such as `relTime("2h")` back as a real. */
export function literalValue(value: Scalar): Scalar {
  return typeof value === 'object' && value.kind === 'reltime' ? value.seconds : value;
}

/** One evaluation: its two ads and what is left of its limits. */
export class Evaluation {
  readonly context: Context;
  readonly root: Scope;
  private steps: number = classAdLimits.steps;
  private references: number = classAdLimits.references;
  /** The operators still to apply, of every chain being evaluated. */
  private readonly pending: ExprOf<'binary'>[] = [];
  private draws = 0;

  constructor(context: Context) {
    this.context = context;
    this.root = scopeOf(context.my ?? emptyAd);
    if (context.target) this.root.other = scopeOf(context.target, undefined, this.root);
  }

  value(expr: Expr, scope: Scope): Value {
    this.spend(1);
    switch (expr.kind) {
      case 'literal':
        return literalValue(expr.value);
      case 'reference':
        return this.reference(expr, scope);
      case 'binary':
        return this.chain(expr, scope);
      case 'parentheses':
        return this.value(expr.inner, scope);
      case 'unary':
        return applyUnary(expr.operator, this.value(expr.operand, scope));
      case 'call':
        return builtins.has(expr.key) ? builtins.get(expr.key)!(expr, this, scope) : ERROR;
      case 'conditional':
        return this.conditional(expr, scope);
      case 'subscript':
        return this.subscript(this.value(expr.container, scope), this.value(expr.index, scope));
      case 'list':
        return { kind: 'list', items: expr.items, scope, fromFunction: false };
      case 'record': {
        this.spend(expr.fields.length);
        const ad = new ClassAd();
        for (const { name, value } of expr.fields) ad.set(name, value);
        return scopeOf(ad, scope);
      }
    }
  }

  /** An expression reached through a name or a text. HTCondor gives up on the whole when these go round in a circle. */
  follow(expr: Expr, scope: Scope): Value {
    if (expr.kind === 'literal') return this.weighed(literalValue(expr.value));
    if (--this.references < 0) throw new Abandoned();
    const value = this.value(expr, scope);
    this.references++;
    return value;
  }

  /** An item as a function sees it: its names are the caller's, although an ad in it stays where it was written. */
  item(list: ListValue, item: Expr, caller: Scope): Value {
    return this.weighed(this.value(item, item.kind === 'record' ? (list.scope ?? scopeOf(emptyAd)) : caller));
  }

  /** Does the work, and gives `error` where HTCondor's giving up goes no further than that. */
  contained(work: () => Value): Value {
    const { references } = this;
    const { length } = this.pending;
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Abandoned) || error.reason) throw error;
      this.references = references;
      this.pending.length = length;
      return ERROR;
    }
  }

  /** What a reference names, without evaluating it. */
  definition({ key, scope: owner, absolute }: ExprOf<'reference'>, scope: Scope): Definition | undefined {
    const start = owner ? this.value(owner, scope) : absolute ? this.root : scope;
    if (!isAd(start)) return undefined;
    for (const first of owner || absolute ? [start] : [start, start.other]) {
      for (let current = first; current; current = current.parent) {
        const expr = current.ad.get(key);
        if (expr) return { expr, scope: current };
      }
    }
    return undefined;
  }

  get stepsTaken(): number {
    return classAdLimits.steps - this.steps;
  }

  spend(steps: number): void {
    if ((this.steps -= steps) >= 0) return;
    throw new Abandoned(`it takes more than ${classAdLimits.steps.toLocaleString('en')} steps to work out`);
  }

  /** Charges for a string's length, since whatever is done with it takes that much longer. */
  weighed(value: Value): Value {
    if (typeof value === 'string') this.spend(value.length >> 2);
    return value;
  }

  now(): number {
    this.context.onClock?.();
    if (this.context.now === undefined) this.context.onUnknown?.('it depends on the time');
    return Math.floor(this.context.now ?? 0);
  }

  /** The next number from 0 up to 1 that the seed gives. */
  random(): number {
    let bits = (this.context.seed ?? 0) + Math.imul(++this.draws, 0x9e3779b9);
    for (const factor of [0x21f0aaad, 0x735a2d97]) bits = Math.imul(bits ^ (bits >>> 16), factor);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  }

  /** A loop, since `a || b || …` leans left as deep as it is long. */
  private chain(chain: Expr, scope: Scope): Value {
    const { pending } = this;
    const base = pending.length;
    let first = chain;
    for (; first.kind === 'binary'; first = first.left) pending.push(first);
    this.spend(pending.length - base);
    let result = this.value(first, scope);
    while (pending.length > base) {
      const { operator, right } = pending.pop()!;
      if (operator === '&&' && truthOf(result) === false) result = false;
      else if (operator === '||' && truthOf(result) === true) result = true;
      else if (operator !== '?:' || this.needsDefault(result)) {
        result = applyBinary(operator, result, this.value(right, scope));
      }
    }
    return result;
  }

  /** HTCondor 23 evaluates a default that it will not use, so a circle in it is still fatal. */
  private needsDefault(left: Value): boolean {
    return left === undefined || (truthOf(left) !== false && !isVersion25(this.context.version));
  }

  private conditional({ condition, then, otherwise }: ExprOf<'conditional'>, scope: Scope): Value {
    const truth = truthOf(this.value(condition, scope));
    if (typeof truth === 'boolean') return this.value(truth ? then : otherwise, scope);
    // Neither branch is used, but a circle in either is fatal.
    this.value(then, scope);
    this.value(otherwise, scope);
    return truth;
  }

  private reference({ key, scope: owner, absolute }: ExprOf<'reference'>, scope: Scope): Value {
    if (owner) return this.select(this.value(owner, scope), key, scope);
    if (!absolute) return this.lookUp(key, scope, scope.other);
    // In a match the outermost ad is the match itself, which has none of the attributes of either side.
    return this.root.other ? undefined : this.lookUp(key, this.root);
  }

  /** `owner.key`; of a list, that is the list of each item's. */
  private select(owner: Value, key: string, scope: Scope): Value {
    if (isAd(owner)) return this.lookUp(key, owner);
    if (!isList(owner)) return owner === undefined ? undefined : ERROR;
    const items = owner.items.map((item) => exprOf(this.select(this.item(owner, item, scope), key, scope), this));
    return { kind: 'list', items, scope: undefined, fromFunction: false };
  }

  private lookUp(key: string, start: Scope, fallback?: Scope): Value {
    for (let scope = start; ; scope = scope.parent) {
      const expr = scope.ad.get(key);
      if (expr) return this.follow(expr, scope);
      switch (key) {
        case 'target':
        case 'other':
          if (!scope.parent) return scope.other;
          break;
        case 'my':
        case 'self':
          return scope;
        case 'parent':
          return scope.parent;
        case 'root':
        case 'toplevel':
          return this.root;
        case 'currenttime':
          return BigInt(this.now());
      }
      if (!scope.parent) return fallback && this.lookUp(key, fallback);
      this.spend(1);
    }
  }

  private subscript(container: Value, index: Value): Value {
    if (container === ERROR || index === ERROR) return ERROR;
    if (container === undefined || index === undefined) return undefined;
    if (isAd(container) && typeof index === 'string') {
      const expr = container.ad.get(index.toLowerCase());
      return expr && this.contained(() => this.follow(expr, container));
    }
    if (!isList(container) || typeof index !== 'bigint') return ERROR;
    const item = container.items[toInt32(index)];
    return item ? this.contained(() => this.follow(item, container.scope ?? scopeOf(emptyAd))) : ERROR;
  }
}

export interface DescribedValue {
  type: ValueType;
  /** A string's own text; anything else as HTCondor prints it. */
  value: string;
}

/** Evaluates one expression written as in a submit file or for `condor_status -af`. One that does not parse is an error. */
export function evaluateLine(text: string, context: Context = {}): DescribedValue {
  const parsed = parseExpression(text.trim(), { version: context.version });
  if (!parsed.ok) return { type: 'error', value: 'error' };
  const value = evaluate(parsed.expr, context);
  return { type: typeOf(value), value: typeof value === 'string' ? value.toWellFormed() : printValue(value) };
}
