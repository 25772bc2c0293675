// What the job's rank wants, beside what the pool will do.
import { referenceExpr } from '../../classad/ast.ts';
import { ClassAd } from '../../classad/classad.ts';
import { numberOf } from '../../classad/evaluation/attributes.ts';
import { references } from '../../classad/references.ts';
import { stringText } from '../../submit/literal.ts';
import type { Submitter } from '../../submit/world.ts';
import { Matcher, type MatchedJob } from './matcher.ts';
import {
  displaceable,
  displacingOffer,
  firstMachines,
  freeOffers,
  inOrderWithoutRank,
  inPoolOrder,
  negotiatorOf,
  RANK,
} from './negotiator.ts';
import { whenEmpty, type Slot } from './slot.ts';
import type { Snapshot } from './snapshot.ts';
import { afterLapse } from './verdict.ts';

// Turns the machines that a rank likes best into a condition that they meet however full they are.

export interface Liked {
  slot: Slot;
  /** From 0 for the worst slot that fits to 1 for the best. */
  score: number;
}

/** The least score that counts as being among the best. */
const AMONG_THE_BEST = 0.9;
const MOST_NAMED = 12;

/** For an attribute in a rank, those that stay put as a partitionable slot fills, the closest first. */
const steadyAttributes: [inRank: RegExp, steady: string[]][] = [
  [/^(total(slot)?)?memory$/, ['TotalSlotMemory', 'TotalMemory']],
  [/^(total(slot)?)?cpus$/, ['TotalSlotCpus', 'TotalCpus']],
  [/^(total(slot)?)?gpus$/, ['TotalSlotGPUs', 'TotalGPUs']],
  [/^(total(slot)?)?disk$/, ['TotalSlotDisk', 'TotalDisk']],
  [/^kflops$/, ['KFlops']],
  [/^mips$/, ['Mips']],
];

interface Bound {
  text: string;
  admits: (liked: Liked) => boolean;
}

/** Benchmarks and disks drift, so the bound is the roundest number between the best and the next below them. */
function boundOn(attribute: string, matcher: Matcher, best: Liked[], rest: Liked[]): Bound | undefined {
  const values = matcher.numbers(referenceExpr(attribute, referenceExpr('TARGET')), 'job', 'empty');
  const valueOf = ({ slot }: Liked): number => values[slot.index]!;
  const least = best.map(valueOf).reduce((a, b) => Math.min(a, b));
  const next = rest.map(valueOf).reduce((most, value) => (value < least ? Math.max(most, value) : most), -1);
  if (next < 0) return undefined;
  const lowest = Math.max(next, least * 0.9);
  const unit = /Memory|Disk/.test(attribute) ? 1024 ** (attribute.endsWith('Disk') ? 2 : 1) : 1;
  const steps = [1e6, 1e5, 1e4, 1e3, 100, 10, 1].map((step) => step * unit);
  const bound =
    steps.map((step) => Math.floor(least / step) * step).find((round) => round > lowest) ?? Math.floor(least);
  return { text: `TARGET.${attribute} >= ${bound}`, admits: (liked) => valueOf(liked) >= bound };
}

/** Bounds where they pick out the best, and otherwise names. Undefined when all that fit are among the best. */
function wishFor(matcher: Matcher, fitting: readonly Liked[]): string | undefined {
  const { best = [], rest = [] } = Object.groupBy(fitting, ({ score }) => (score >= AMONG_THE_BEST ? 'best' : 'rest'));
  if (!best.length || !rest.length) return undefined;
  const { snapshot, job } = matcher;
  const rank = job.get('rank');
  const ranked = rank ? references(rank).map(({ name }) => name) : [];
  let bounds = steadyAttributes
    .filter(([inRank]) => ranked.some((name) => inRank.test(name)))
    .flatMap(([, steady]) => steady.find((name) => snapshot.columns.has(name.toLowerCase())) ?? [])
    .flatMap((attribute) => boundOn(attribute, matcher, best, rest) ?? []);
  const strays = (tried: Bound[]): number => rest.filter((liked) => tried.every(({ admits }) => admits(liked))).length;
  const fewest = strays(bounds);
  for (const bound of bounds) {
    const others = bounds.filter((other) => other !== bound);
    if (strays(others) === fewest) bounds = others;
  }

  const machines = [...new Set(best.sort((a, b) => b.score - a.score).map(({ slot }) => slot.machine))];
  const isCloseEnough = fewest === 0 || (machines.length > MOST_NAMED && fewest < best.length);
  if (bounds.length && isCloseEnough) return bounds.map(({ text }) => text).join(' && ');
  return machines
    .slice(0, MOST_NAMED)
    .map((machine) => `TARGET.Machine == ${stringText(snapshot.machines[machine]!.name)}`)
    .join(' || ');
}

export interface RankedMachine {
  name: string;
  cores: number;
  memoryMb: number;
  /** By the job's rank, from 0 to 1 among the machines that fit. Undefined when it puts them all level. */
  score: number | undefined;
  state: 'free' | 'displaces' | 'busy';
  /** Its own RANK puts this job above others. */
  prefersJob: boolean;
}

export interface Preference {
  /** The first machines that the pool would pick now. */
  picked: RankedMachine[];
  /** Those that the job's rank likes best, busy ones too. None when it puts them all level. */
  liked: RankedMachine[];
  /** The names of all that fit and prefer this job, and of those among them that would stop another for it. */
  preferredBy: string[];
  makingRoom: string[];
  /** Whether the pool's first pick would be another without the job's rank. */
  rankChangesPick: boolean;
  pickIsAmongBest: boolean;
  /** The condition that only the best machines meet. */
  wish: string | undefined;
  isPoolOrderRead: boolean;
  picksSmallest: boolean;
}

function scored(matcher: Matcher, slots: Slot[]): Liked[] {
  const ranks = matcher.numbers(RANK, 'job', 'empty');
  const values = slots.map(({ index }) => ranks[index]!);
  const worst = values.reduce((a, b) => Math.min(a, b), Infinity);
  const range = values.reduce((a, b) => Math.max(a, b), -Infinity) - worst;
  if (!(range > 0 && Number.isFinite(range))) return [];
  return slots.map((slot, at) => ({ slot, score: (values[at]! - worst) / range }));
}

export function preference(
  snapshot: Snapshot,
  { config, limit = 5 }: { config: Submitter['config']; limit?: number },
  job?: MatchedJob,
): Preference | undefined {
  if (!job) return undefined;
  const { matcher } = job;
  const negotiator = negotiatorOf(config);
  const offers = freeOffers(matcher, negotiator).concat(
    displaceable(matcher, negotiator).map((slot) => displacingOffer(matcher, negotiator, slot)),
  );
  // A job that insists is still compared with every machine that it will take in the end.
  const { free, fit } = (afterLapse(matcher)?.matcher ?? matcher).standing();
  const fittingSlots = Array.from(fit, (at) => snapshot.slots[at]!);
  const fitting = scored(matcher, fittingSlots);
  const liking = matcher.numbers(RANK, 'slot', 'now');
  // A RANK that gives every job the same points prefers none.
  const forAnyJob = new Matcher(snapshot, new ClassAd(), matcher.options).numbers(RANK, 'slot', 'now');
  const prefers = ({ index }: Slot): boolean => liking[index]! > Math.max(0, forAnyJob[index]!);
  const keen = new Set(fittingSlots.filter(prefers).map(({ machine }) => machine));
  const makingRoom = new Set(offers.filter(({ displaces }) => displaces).map(({ slot }) => slot.machine));
  const namesOf = (machines: Set<number>): string[] => Array.from(machines, (at) => snapshot.machines[at]!.name);

  function listed(slot: Slot, state: RankedMachine['state']): RankedMachine {
    const machine = snapshot.machines[slot.machine]!;
    const isPiece = !machine.slots.includes(slot);
    const whole = isPiece ? machine.slots.find((one) => numberOf(one, 'slotid') === numberOf(slot, 'slotid'))! : slot;
    return {
      name: machine.name,
      cores: numberOf(whenEmpty(whole), 'cpus') ?? 0,
      memoryMb: numberOf(whenEmpty(whole), 'memory') ?? 0,
      score: fitting.find((liked) => liked.slot === whole)?.score,
      state,
      prefersJob: prefers(whole),
    };
  }

  const first = firstMachines(offers, inPoolOrder, limit);
  const picked = first.map(({ slot, displaces }) => listed(slot, displaces ? 'displaces' : 'free'));
  const isFree = ({ slot }: Liked): number => Number(free.has(slot.index));
  const liked = firstMachines(fitting, (a, b) => b.score - a.score || isFree(b) - isFree(a), limit);
  return {
    picked,
    liked: liked.map((one) => listed(one.slot, isFree(one) ? 'free' : 'busy')),
    preferredBy: namesOf(keen),
    makingRoom: namesOf(makingRoom.intersection(keen)),
    rankChangesPick: first[0]?.slot.machine !== firstMachines(offers, inOrderWithoutRank, 1)[0]?.slot.machine,
    pickIsAmongBest: (picked[0]?.score ?? 0) >= AMONG_THE_BEST,
    wish: wishFor(matcher, fitting),
    isPoolOrderRead: negotiator.isRead,
    picksSmallest: negotiator.picksSmallest,
  };
}
