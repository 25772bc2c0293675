// One expression over every slot, evaluated once for each distinct combination of the values that it reads.
import type { Expr } from '../../classad/ast.ts';
import type { Ad } from '../../classad/classad.ts';
import { evaluate, literalValue, type Context } from '../../classad/evaluation/evaluate.ts';
import { applyBinary } from '../../classad/evaluation/operators.ts';
import { attributeOf, withoutParentheses, type AttributeName } from '../../classad/shape.ts';
import { ERROR, type Value } from '../../classad/value.ts';
import { oncePer } from '../../remember.ts';
import type { Field, SlotTable } from './table.ts';

/** Whose expression it is, and so which ad MY means. */
export type Side = 'job' | 'slot';

export interface PassSetting {
  table: SlotTable;
  job: Ad;
  side: Side;
  now: number;
  version: string | undefined;
}

/** All that a sweep read. */
export interface Inputs {
  jobAttributes: Map<string, Expr | undefined>;
  jobNames?: string;
  fields: Map<string, Field | undefined>;
  now?: number;
}

/** Evaluation is deterministic, so the values read so far settle which field is read next, and at last the result. */
type Decision = number | { field: Field; next: Map<number, Decision> };

/** The steps that one sweep may take, so that a costly expression can't hold up a large pool for minutes. */
const STEPS = { once: 20_000_000, perSlot: 2000 };

const scopeNames = ['my', 'self', 'target', 'other'];
const specialNames = new Set([...scopeNames, 'parent', 'root', 'toplevel', 'currenttime']);

/** The attribute that an expression simply names, unless the evaluator would make something else of the name. */
export function plainAttribute(expr: Expr, job: Ad, table: Pick<SlotTable, 'field'>): AttributeName | undefined {
  const inner = withoutParentheses(expr);
  const attribute = attributeOf(inner);
  if (!attribute || inner.kind !== 'reference' || inner.absolute || specialNames.has(inner.key)) return undefined;
  if (inner.scope?.kind !== 'reference') return attribute;
  const { key, absolute } = inner.scope;
  return absolute || job.get(key) || table.field(key) ? undefined : attribute;
}

const NOT_CONSTANT = Symbol('not constant');

const constantsOf = oncePer((field: Field): (Value | typeof NOT_CONSTANT)[] =>
  field.expressions!.map((expr) => (expr?.kind === 'literal' ? literalValue(expr.value) : NOT_CONSTANT)),
);

export class SlotPass {
  readonly inputs: Inputs = { jobAttributes: new Map(), fields: new Map() };
  unknown: string | undefined;
  readonly #setting: PassSetting;
  readonly #job: Ad;
  readonly #context: Context;
  #index = 0;
  /** The fields that the present evaluation has read, less those that are the same for all slots. */
  #path: Field[] = [];
  #doubts = 0;
  #stepsLeft: number;
  #hasStopped = false;

  constructor(setting: PassSetting) {
    const { table, job, side, now, version } = setting;
    const { inputs } = this;
    this.#setting = setting;
    this.#stepsLeft = STEPS.once + STEPS.perSlot * table.ads.length;
    this.#job = {
      get(key) {
        const expr = job.get(key);
        inputs.jobAttributes.set(key, expr);
        return expr;
      },
      names() {
        const names = [...job.names()];
        inputs.jobNames = names.join();
        return names;
      },
    };
    const slot: Ad = { get: (key) => this.#read(key), names: () => this.#readNames() };
    this.#context = {
      my: side === 'job' ? this.#job : slot,
      target: side === 'job' ? slot : this.#job,
      now,
      version,
      onClock: () => (inputs.now = now),
      onSteps: (steps) => (this.#stepsLeft -= steps),
      onUnknown: (reason) => {
        this.unknown ??= reason;
        this.#doubts++;
      },
    };
  }

  /** Writes each slot's value, as the number that `encode` makes of it. Slots after a limit is met get `error`. */
  fill(expr: Expr, results: Uint8Array | Float64Array, encode: (value: Value) => number): void {
    if (!results.length) return;
    const known = this.#byValue(withoutParentheses(expr), encode);
    let root: Decision | undefined;
    for (let index = 0; index < results.length; index++) {
      const settled = known ? known.results[known.codes[index]!]! : NaN;
      if (!Number.isNaN(settled)) {
        results[index] = settled;
        continue;
      }
      let decision = root;
      while (typeof decision === 'object') decision = decision.next.get(decision.field.codes[index]!);
      if (decision === undefined) {
        if (this.#hasStopped) return void results.fill(encode(ERROR), index);
        decision = encode(this.#evaluate(expr, index));
        root = this.#remember(root, 0, decision);
      }
      results[index] = decision;
      if (typeof root === 'number' && !known) return void results.fill(root);
    }
  }

  #evaluate(expr: Expr, index: number): Value {
    this.#index = index;
    this.#path = [];
    const doubts = this.#doubts;
    const value = evaluate(expr, this.#context);
    if (this.#stepsLeft < 0) this.unknown ??= 'it takes too long to work out for so many machines';
    if (this.#stepsLeft < 0 || (value === ERROR && this.#doubts > doubts)) this.#hasStopped = true;
    return value;
  }

  #remember(decision: Decision | undefined, depth: number, result: number): Decision {
    const field = this.#path[depth];
    if (!field) return result;
    const fork = typeof decision === 'object' ? decision : { field, next: new Map<number, Decision>() };
    const code = field.codes[this.#index]!;
    fork.next.set(code, this.#remember(fork.next.get(code), depth + 1, result));
    return fork;
  }

  #field(key: string): Field | undefined {
    const { fields } = this.inputs;
    let field = fields.get(key);
    if (!field) fields.set(key, (field = this.#setting.table.field(key)));
    return field;
  }

  #read(key: string): Expr | undefined {
    const field = this.#field(key);
    if (!field) return undefined;
    const { expressions, codes } = field;
    if (expressions?.length !== 1 && !this.#path.includes(field)) this.#path.push(field);
    return expressions ? expressions[codes[this.#index]!] : this.#setting.table.ads[this.#index]!.get(key);
  }

  #readNames(): Iterable<string> {
    const { table } = this.#setting;
    this.#path.push(table.unshared);
    return table.ads[this.#index]!.names();
  }

  /** The field, if the expression is just an attribute that is looked for in the slot first. */
  #fieldNamed(expr: Expr): Field | undefined {
    const attribute = plainAttribute(expr, this.#job, { field: (key) => this.#field(key) });
    if (!attribute) return undefined;
    const { name, scope } = attribute;
    const isSlots =
      this.#setting.side === 'slot' ? scope !== 'target' : scope === 'target' || (!scope && !this.#job.get(name));
    return isSlots ? this.#field(name) : undefined;
  }

  /**
   * Most clauses compare one attribute with something that is the same for all slots, and such as Disk differ on every
   * slot. This applies the operator straight to the attribute's constants, and leaves NaN for its other codes.
   */
  #byValue(expr: Expr, encode: (value: Value) => number): { codes: Uint32Array; results: Float64Array } | undefined {
    if (expr.kind !== 'binary' || ['&&', '||', '?:'].includes(expr.operator)) return undefined;
    const { operator, left, right } = expr;
    const leftField = this.#fieldNamed(left);
    const field = leftField ?? this.#fieldNamed(right);
    if (!field?.expressions) return undefined;
    const other = this.#evaluate(leftField ? right : left, 0);
    if (this.#path.length || other === ERROR) return undefined;
    const values = constantsOf(field);
    const results = new Float64Array(values.length);
    for (let code = 0; code < values.length; code++) {
      const value = values[code];
      if (value === NOT_CONSTANT) results[code] = NaN;
      else
        results[code] = encode(leftField ? applyBinary(operator, value, other) : applyBinary(operator, other, value));
    }
    return { codes: field.codes, results };
  }
}
