// The order in which a negotiator picks slots: its own first rank, then the job's, then its own second.
import type { Expr } from '../classad/ast.ts';
import type { Ad } from '../classad/classad.ts';
import { evaluate } from '../classad/evaluate.ts';
import { toNumber } from '../classad/value.ts';
import type { Matcher } from './matcher.ts';
import type { Negotiator } from './negotiator.ts';
import type { Slot } from './slot.ts';

export const RANK: Expr = { kind: 'reference', name: 'Rank', key: 'rank', from: 0, to: 0 };

/** A slot that could start the job, with its three ranks. */
export interface Offer {
  slot: Slot;
  before: number;
  rank: number;
  after: number;
  /** It would have to push out running jobs. */
  displaces: boolean;
}

// The negotiator keeps its own two ranks in single precision, so near values tie.
const offer = (slot: Slot, before: number, rank: number, after: number, displaces: boolean): Offer => ({
  slot,
  before: Math.fround(before),
  rank,
  after: Math.fround(after),
  displaces,
});

export function freeOffers(matcher: Matcher, { beforeJobRank, afterJobRank }: Negotiator): Offer[] {
  const before = matcher.numbers(beforeJobRank, 'slot', 'now');
  const rank = matcher.numbers(RANK, 'job', 'now');
  const after = matcher.numbers(afterJobRank, 'slot', 'now');
  const { slots } = matcher.snapshot;
  return Array.from(matcher.standing().free, (at) => offer(slots[at]!, before[at]!, rank[at]!, after[at]!, false));
}

export function displacingOffer({ job, options }: Matcher, negotiator: Negotiator, slot: Slot): Offer {
  const number = (expr: Expr, my: Ad, target: Ad): number => toNumber(evaluate(expr, { my, target, ...options })) ?? 0;
  const { beforeJobRank, afterJobRank } = negotiator;
  return offer(slot, number(beforeJobRank, slot, job), number(RANK, job, slot), number(afterJobRank, slot, job), true);
}

export const inPoolOrder = (a: Offer, b: Offer): number =>
  b.before - a.before || b.rank - a.rank || b.after - a.after || Number(a.displaces) - Number(b.displaces);

export const inOrderWithoutRank = (a: Offer, b: Offer): number =>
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
