// A machine pushes out a running job for one that its RANK puts higher.
import { flagOf, numberOf, textOf } from '../classad/attributes.ts';
import type { Ad } from '../classad/classad.ts';
import { evaluateAttribute } from '../classad/evaluate.ts';
import { isTrue } from '../classad/value.ts';
import { withNumbers } from './lapse.ts';
import type { Matcher } from './matcher.ts';
import type { Negotiator } from './negotiator.ts';
import { RANK } from './order.ts';
import type { Slot } from './slot.ts';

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
