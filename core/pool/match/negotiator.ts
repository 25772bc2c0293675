import { referenceExpr, type Expr } from '../../classad/ast.ts';
import type { Ad } from '../../classad/classad.ts';
import { flagOf, numberOf, textOf } from '../../classad/evaluation/attributes.ts';
import { evaluate, evaluateAttribute } from '../../classad/evaluation/evaluate.ts';
import { tryParseExpression } from '../../classad/parse.ts';
import { printExpression } from '../../classad/print.ts';
import { isTrue, toNumber } from '../../classad/value.ts';
import { readBoolean } from '../../submit/job-ad/values.ts';
import type { Submitter } from '../../submit/world.ts';
import type { Matcher } from './matcher.ts';
import type { Slot } from './slot.ts';
import { withNumbers } from './verdict.ts';

const stock = {
  NEGOTIATOR_PRE_JOB_RANK: '(10000000 * My.Rank) + (1000000 * (RemoteOwner =?= UNDEFINED)) - (100000 * Cpus) - Memory',
  NEGOTIATOR_POST_JOB_RANK:
    '(RemoteOwner =?= UNDEFINED) * (ifThenElse(isUndefined(KFlops), 1000, KFlops) - SlotID - 1.0e10 * (Offline =?= true))',
  NEGOTIATOR_CONSIDER_PREEMPTION: 'true',
  ALLOW_PSLOT_PREEMPTION: 'false',
};

type Setting = keyof typeof stock;
export const NEGOTIATOR_SETTINGS = Object.keys(stock) as Setting[];

/** How a pool chooses among the slots that match. Its two ranks are expressions of the slot's. */
export interface Negotiator {
  /** False where the pool's settings could not be read, and the stock ones stand in. */
  isRead: boolean;
  picksSmallest: boolean;
  beforeJobRank: Expr;
  afterJobRank: Expr;
  /** Whether a machine may push out a running job for one that it ranks higher, and several at once. */
  displaces: boolean;
  displacesSeveral: boolean;
}

/** A rank that is not a number puts the slot last. One that is turned off ties all slots. */
function rankFrom(text: string): Expr {
  return tryParseExpression(`ifThenElse(isReal(1.0 * (${text || 0})), ${text || 0}, -1.0e38)`) ?? rankFrom('');
}

export function negotiatorOf(config: Submitter['config']): Negotiator {
  const setting = (name: Setting): string => config[name] ?? stock[name];
  const isOn = (name: Setting): boolean => readBoolean(setting(name) || stock[name]) === true;
  const beforeJobRank = rankFrom(setting('NEGOTIATOR_PRE_JOB_RANK'));
  const displaces = isOn('NEGOTIATOR_CONSIDER_PREEMPTION');
  return {
    isRead: 'NEGOTIATOR_PRE_JOB_RANK' in config,
    picksSmallest: printExpression(beforeJobRank) === printExpression(rankFrom(stock.NEGOTIATOR_PRE_JOB_RANK)),
    beforeJobRank,
    afterJobRank: rankFrom(setting('NEGOTIATOR_POST_JOB_RANK')),
    displaces,
    displacesSeveral: displaces && isOn('ALLOW_PSLOT_PREEMPTION'),
  };
}

// The order in which a negotiator picks slots: its own first rank, then the job's, then its own second.

export const RANK = referenceExpr('Rank');

/** A slot that could start the job, with its three ranks. */
export interface SlotOffer {
  slot: Slot;
  before: number;
  rank: number;
  after: number;
  /** It would have to push out running jobs. */
  displaces: boolean;
}

// The negotiator keeps its own two ranks in single precision, so near values tie.
const offer = (slot: Slot, before: number, rank: number, after: number, displaces: boolean): SlotOffer => ({
  slot,
  before: Math.fround(before),
  rank,
  after: Math.fround(after),
  displaces,
});

export function freeOffers(matcher: Matcher, { beforeJobRank, afterJobRank }: Negotiator): SlotOffer[] {
  const before = matcher.numbers(beforeJobRank, 'slot', 'now');
  const rank = matcher.numbers(RANK, 'job', 'now');
  const after = matcher.numbers(afterJobRank, 'slot', 'now');
  const { slots } = matcher.snapshot;
  return Array.from(matcher.standing().free, (at) => offer(slots[at]!, before[at]!, rank[at]!, after[at]!, false));
}

export function displacingOffer({ job, options }: Matcher, negotiator: Negotiator, slot: Slot): SlotOffer {
  const number = (expr: Expr, my: Ad, target: Ad): number => toNumber(evaluate(expr, { my, target, ...options })) ?? 0;
  const { beforeJobRank, afterJobRank } = negotiator;
  return offer(slot, number(beforeJobRank, slot, job), number(RANK, job, slot), number(afterJobRank, slot, job), true);
}

export const inPoolOrder = (a: SlotOffer, b: SlotOffer): number =>
  b.before - a.before || b.rank - a.rank || b.after - a.after || Number(a.displaces) - Number(b.displaces);

export const inOrderWithoutRank = (a: SlotOffer, b: SlotOffer): number =>
  b.before - a.before || b.after - a.after || Number(a.displaces) - Number(b.displaces);

/** The first few machines, each by its first item, in one pass. Ties keep their order. */
export function firstMachines<Item extends { slot: Slot }>(
  items: readonly Item[],
  compare: (a: Item, b: Item) => number,
  limit: number,
): Item[] {
  let first: Item[] = [];
  for (const item of items) {
    const rival = first.find(({ slot }) => slot.machine === item.slot.machine) ?? first[limit - 1];
    if (!rival || compare(item, rival) < 0) first = [...first.filter((kept) => kept !== rival), item].sort(compare);
  }
  return first;
}

/** The names of the slots that could start the job now, with no job pushed out, in the pool's order. */
export function slotsInOrder(matcher: Matcher, negotiator: Negotiator): string[] {
  return freeOffers(matcher, negotiator)
    .sort(inPoolOrder)
    .map(({ slot }) => slot.name);
}

// A machine pushes out a running job for one that its RANK puts higher.

const resources = ['cpus', 'memory', 'disk'];

/** The partitionable slot with what those pieces of it hold given back. */
function regained(parent: Slot, pieces: Slot[]): Ad {
  const total = (name: string): number => [parent, ...pieces].reduce((sum, ad) => sum + (numberOf(ad, name) ?? 0), 0);
  return withNumbers(parent, new Map(resources.map((name) => [name, total(name)])));
}

/** The busy slots that would make room for the job. `liking` is each slot's RANK of it. */
export function displaceable(
  matcher: Matcher,
  negotiator: Negotiator,
  liking: Float64Array = matcher.numbers(RANK, 'slot', 'now'),
): Slot[] {
  if (!negotiator.displaces) return [];
  const { snapshot, job, options } = matcher;
  const accepts = (my: Ad, target: Ad): boolean =>
    isTrue(evaluateAttribute('requirements', { my, target, ...options }));
  const matches = (slot: Ad): boolean => accepts(job, slot) && accepts(slot, job);
  const gives = (slot: Slot, parent: Slot): boolean =>
    liking[parent.index]! > (numberOf(slot, 'currentrank') ?? 0) &&
    textOf(slot, 'state') === 'Claimed' &&
    !numberOf(slot, 'retirementtimeremaining');

  const busy = Array.from(matcher.standing().busy, (at) => snapshot.slots[at]!).filter(({ index }) => liking[index]);
  const piecesByMachine = Map.groupBy(busy.length ? snapshot.dynamicSlots : [], ({ machine }) => machine);
  return busy.flatMap((slot) => {
    if (!flagOf(slot, 'partitionableslot')) return gives(slot, slot) ? [slot] : [];
    const pieces = (piecesByMachine.get(slot.machine) ?? []).filter(
      (piece) => numberOf(piece, 'slotid') === numberOf(slot, 'slotid') && gives(piece, slot),
    );
    const one = pieces.find(matches);
    if (one) return [one];
    return negotiator.displacesSeveral && pieces.length && matches(regained(slot, pieces)) ? [slot] : [];
  });
}
