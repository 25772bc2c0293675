import { referenceExpr, type Expr } from '../../classad/ast.ts';
import type { Ad } from '../../classad/classad.ts';
import { conjuncts, disjuncts, isLogical, withoutParentheses } from '../../classad/shape.ts';
import { ERROR, toNumber, truthOf, type Value } from '../../classad/value.ts';
import { oncePer } from '../../remember.ts';
import type { JobAd } from '../../submit/job-ad/job-ad.ts';
import { Bitset } from './bitset.ts';
import { ClauseCache } from './clause-cache.ts';
import { plainAttribute, SlotPass, type PassSetting, type Side } from './slot-pass.ts';
import { isOpen } from './slot.ts';
import type { Snapshot } from './snapshot.ts';
import { tableOf, type Field, type View } from './table.ts';

/** What a condition is for each slot. It is undefined for the slots in none of the sets. */
export interface Truths {
  yes: Bitset;
  no: Bitset;
  error: Bitset;
}

function truthLabel(value: Value): number {
  const truth = truthOf(value);
  return truth === true ? 0 : truth === false ? 1 : truth === ERROR ? 2 : 3;
}

function fromLabels(labels: Uint8Array): Truths {
  const [yes, no, error] = Bitset.split(labels, 4);
  return { yes: yes!, no: no!, error: error! };
}

const not = ({ yes, no, error }: Truths): Truths => ({ yes: no, no: yes, error });

/** ClassAd's `&&`: the first false or error wins. The right side is not asked for if the left settles every slot. */
function and(left: Truths, rightSide: () => Truths): Truths {
  const settled = left.no.or(left.error);
  if (settled.count() === settled.size) return left;
  const right = rightSide();
  return {
    yes: left.yes.and(right.yes),
    no: left.no.or(right.no.andNot(settled)),
    error: left.error.or(right.error.andNot(settled)),
  };
}

const or = (left: Truths, rightSide: () => Truths): Truths => not(and(not(left), () => not(rightSide())));

/** Each part speaks for its own slots. */
function pieceTogether(parts: { slots: Bitset; truths: Truths }[]): Truths {
  const gather = (set: keyof Truths): Bitset =>
    parts.map(({ slots, truths }) => truths[set].and(slots)).reduce((all, more) => all.or(more));
  return { yes: gather('yes'), no: gather('no'), error: gather('error') };
}

export type { Side, View };

/** A slot is free, busy or refusing, or else never fits. */
export interface SlotStandings {
  /** Could start the job now. */
  free: Bitset;
  /** Could once other jobs have left. */
  busy: Bitset;
  /** Those two together. */
  fit: Bitset;
  /** The job would take them, but they turn it down. */
  refuse: Bitset;
}

/** A file's first job, set against the pool. */
export interface MatchedJob {
  matcher: Matcher;
  jobAd: JobAd;
}

/** Past these, a condition is evaluated whole and not taken apart. */
const SPLIT = { depth: 12, terms: 500, policies: 32 };
/** An answer holds 3 bits a slot for a condition and 8 bytes for a number: in all under 1 KB a slot. */
const ANSWERS_KEPT = { conditions: 1500, numbers: 32 };

/** What all the Matchers on one snapshot share. */
const sharedBy = oncePer(({ slots }: Snapshot) => ({
  open: Bitset.where(slots.length, (index) => isOpen(slots[index]!)),
  lastOfMachine: Bitset.where(slots.length, (index) => slots[index]!.machine !== slots[index + 1]?.machine),
  conditions: new ClauseCache<Truths>(ANSWERS_KEPT.conditions),
  numbers: new ClauseCache<Float64Array>(ANSWERS_KEPT.numbers),
  slotsByCode: new Map<Field, Bitset[]>(),
}));

/** With its scope, since a bare name would find the other ad's where this one has none. */
const ownRequirements = referenceExpr('Requirements', referenceExpr('SELF'));

/** One side in one view, with the conditions that it has already worked out. */
interface Outlook extends PassSetting {
  known: Map<Expr, Truths>;
}

/** One job against every slot of a snapshot. A clause's answer outlives it, so an edit pays only for what it changed. */
export class Matcher {
  readonly snapshot: Snapshot;
  readonly job: Ad;
  readonly options: { now: number; version?: string };
  /** The slots in a state to start a job. */
  readonly open: Bitset;
  /** Completes "Perch can't tell, because …". */
  unknown: string | undefined;
  readonly #shared: ReturnType<typeof sharedBy>;
  readonly #outlooks: Partial<Record<`${Side} ${View}`, Outlook>> = {};
  #standing: SlotStandings | undefined;

  constructor(snapshot: Snapshot, job: Ad, options: { now: number; version?: string }) {
    this.snapshot = snapshot;
    this.job = job;
    this.options = options;
    this.#shared = sharedBy(snapshot);
    this.open = this.#shared.open;
  }

  /** The slots for which an expression is true. */
  where(expr: Expr, view: View, side: Side = 'job'): Bitset {
    return this.#truths(expr, this.#outlook(side, view), 0).yes;
  }

  /** The slots whose own Requirements take the job. */
  accepting(view: View): Bitset {
    return this.#own(view, 'slot');
  }

  /** By slot. Whatever is not a number gives 0, as in a rank. The array is shared: copy it before changing it. */
  numbers(expr: Expr, side: Side, view: View): Float64Array {
    return this.#cached(this.#shared.numbers, expr, this.#outlook(side, view), (sweep) => {
      const numbers = new Float64Array(this.snapshot.slots.length);
      sweep.fill(expr, numbers, (value) => toNumber(value) ?? 0);
      return numbers;
    });
  }

  machinesIn(slots: Bitset): number {
    return slots.countGroups(this.#shared.lastOfMachine);
  }

  standing(): SlotStandings {
    if (this.#standing) return this.#standing;
    const free = this.open.and(this.#own('now', 'job')).and(this.accepting('now'));
    const wanted = this.#own('empty', 'job').andNot(free);
    const busy = wanted.and(this.accepting('empty'));
    return (this.#standing = { free, busy, fit: free.or(busy), refuse: wanted.andNot(busy) });
  }

  #own(view: View, side: Side): Bitset {
    return this.where(ownRequirements, view, side);
  }

  #outlook(side: Side, view: View): Outlook {
    const { now, version } = this.options;
    const table = tableOf(this.snapshot, view);
    return (this.#outlooks[`${side} ${view}`] ??= { table, job: this.job, side, now, version, known: new Map() });
  }

  #truths(whole: Expr, outlook: Outlook, depth: number): Truths {
    const expr = withoutParentheses(whole);
    let truths = outlook.known.get(expr);
    if (!truths) {
      const inParts = depth < SPLIT.depth ? this.#inParts(expr, outlook, depth + 1) : undefined;
      outlook.known.set(expr, (truths = inParts ?? this.#clause(expr, outlook)));
    }
    return truths;
  }

  /** Takes a condition apart at its logical operators, and follows the names of its own ad, such as START. */
  #inParts(expr: Expr, outlook: Outlook, depth: number): Truths | undefined {
    const part = (inner: Expr): Truths => this.#truths(inner, outlook, depth);
    if (expr.kind === 'unary' && expr.operator === '!') return not(part(expr.operand));
    if (isLogical(expr)) {
      const [[first, ...rest], join] = expr.operator === '&&' ? [conjuncts(expr), and] : [disjuncts(expr), or];
      if (rest.length >= SPLIT.terms) return undefined;
      return rest.reduce((left, right) => join(left, () => part(right)), part(first!));
    }

    const attribute = plainAttribute(expr, this.job, outlook.table);
    if (!attribute || attribute.scope === 'target') return undefined;
    if (outlook.side === 'job') {
      const definition = this.job.get(attribute.name);
      return definition && part(definition);
    }
    const field = outlook.table.field(attribute.name);
    if (!field?.expressions?.length || field.expressions.length > SPLIT.policies) return undefined;
    const parts = field.expressions.map((definition) => (definition ? part(definition) : this.#clause(expr, outlook)));
    if (parts.length === 1) return parts[0];
    const { slotsByCode } = this.#shared;
    if (!slotsByCode.has(field)) slotsByCode.set(field, Bitset.split(new Uint8Array(field.codes), parts.length));
    return pieceTogether(slotsByCode.get(field)!.map((slots, code) => ({ slots, truths: parts[code]! })));
  }

  #clause(expr: Expr, setting: PassSetting): Truths {
    return this.#cached(this.#shared.conditions, expr, setting, (sweep) => {
      const labels = new Uint8Array(this.snapshot.slots.length);
      sweep.fill(expr, labels, truthLabel);
      return fromLabels(labels);
    });
  }

  #cached<Result>(
    cache: ClauseCache<Result>,
    expr: Expr,
    setting: PassSetting,
    work: (sweep: SlotPass) => Result,
  ): Result {
    const { result, unknown } = cache.answer(expr, setting, () => {
      const sweep = new SlotPass(setting);
      return { result: work(sweep), inputs: sweep.inputs, unknown: sweep.unknown };
    });
    this.unknown ??= unknown;
    return result;
  }
}
