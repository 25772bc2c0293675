// What the job's rank wants, beside what the pool will do.
import { numberOf } from '../classad/attributes.ts';
import { ClassAd } from '../classad/classad.ts';
import type { Submitter } from '../submit/world.ts';
import { AMONG_THE_BEST, wishFor, type Liked } from './best-machines.ts';
import { displaceable } from './displacing.ts';
import { afterLapse } from './lapse.ts';
import { Matcher, type MatchedJob } from './matcher.ts';
import { negotiatorOf } from './negotiator.ts';
import { displacingOffer, firstMachines, freeOffers, inOrderWithoutRank, inPoolOrder, RANK } from './order.ts';
import { whenEmpty, type Slot } from './slot.ts';
import type { Snapshot } from './snapshot.ts';

export interface ListedMachine {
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
  picked: ListedMachine[];
  /** Those that the job's rank likes best, busy ones too. None when it puts them all level. */
  liked: ListedMachine[];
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
  const { free, busy } = (afterLapse(matcher)?.matcher ?? matcher).standing();
  const fittingSlots = Array.from(free.or(busy), (at) => snapshot.slots[at]!);
  const fitting = scored(matcher, fittingSlots);
  const liking = matcher.numbers(RANK, 'slot', 'now');
  // A RANK that gives every job the same points prefers none.
  const forAnyJob = new Matcher(snapshot, new ClassAd(), matcher.options).numbers(RANK, 'slot', 'now');
  const prefers = ({ index }: Slot): boolean => liking[index]! > Math.max(0, forAnyJob[index]!);
  const keen = new Set(fittingSlots.filter(prefers).map(({ machine }) => machine));
  const makingRoom = new Set(offers.filter(({ displaces }) => displaces).map(({ slot }) => slot.machine));
  const namesOf = (machines: Set<number>): string[] => Array.from(machines, (at) => snapshot.machines[at]!.name);

  function listed(slot: Slot, state: ListedMachine['state']): ListedMachine {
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
