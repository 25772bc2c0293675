// What a RANK that is not installed yet would do in the pool as it stands.
import { ClassAd, type Ad } from '../../classad/classad.ts';
import { flagOf } from '../../classad/evaluation/attributes.ts';
import { parseExpression } from '../../classad/parse.ts';
import { literalOf } from '../../classad/shape.ts';
import type { Submitter } from '../../submit/world.ts';
import { Matcher, type MatchedJob } from './matcher.ts';
import { displaceable, negotiatorOf } from './negotiator.ts';
import type { Slot } from './slot.ts';
import type { Snapshot } from './snapshot.ts';

/** Names of machines that the job fits and that favour it. */
export interface FavouredOn {
  free: string[];
  /** Full, and would stop running jobs for it. */
  displaces: string[];
  /** Full, and would only under ALLOW_PSLOT_PREEMPTION. */
  needsSeveral: string[];
  waits: string[];
}

export interface RankTrial {
  partitionable: number;
  /** Machines with a RANK now, which a new one would replace. */
  alreadyRanking: string[];
  /** The draft as it is, then with each trait in turn. Empty without a draft or a readable RANK. */
  jobs: FavouredOn[];
}

function withTrait(job: Ad, trait: JobTrait): Ad {
  const ad = new ClassAd();
  for (const name of job.names()) ad.set(name, job.get(name.toLowerCase())!);
  if (trait.by === 'word') ad.delete('Args');
  ad.setValue(trait.by === 'tag' ? trait.attribute : { word: 'Arguments', owner: 'Owner' }[trait.by], trait.text);
  return ad;
}

export function tryRank(
  snapshot: Snapshot,
  { rank, traits, config }: { rank: string; traits: JobTrait[]; config: Submitter['config'] },
  draft?: MatchedJob,
): RankTrial {
  const negotiator = negotiatorOf(config);
  const parsed = parseExpression(rank);

  function favouredOn(matcher: Matcher, liking: Float64Array): FavouredOn {
    const listed = new Set<number>();
    /** A machine goes in the first list that takes it. */
    const names = (slots: Slot[]): string[] =>
      slots.flatMap(({ machine }) => {
        if (listed.has(machine)) return [];
        listed.add(machine);
        return snapshot.machines[machine]!.name;
      });
    const keen = (places: Iterable<number>): Slot[] =>
      Array.from(places, (at) => snapshot.slots[at]!).filter(({ index }) => liking[index]! > 0);
    const { free, busy } = matcher.standing();
    return {
      free: names(keen(free)),
      displaces: names(displaceable(matcher, negotiator, liking)),
      needsSeveral: names(displaceable(matcher, { ...negotiator, displacesSeveral: true }, liking)),
      waits: names(keen(busy)),
    };
  }

  const jobs: FavouredOn[] = [];
  if (draft && parsed.ok) {
    const { job, options } = draft.matcher;
    for (const matcher of [
      draft.matcher,
      ...traits.map((one) => new Matcher(snapshot, withTrait(job, one), options)),
    ]) {
      jobs.push(favouredOn(matcher, matcher.numbers(parsed.expr, 'slot', 'now')));
    }
  }
  const hasRank = (slot: Slot): boolean => {
    const own = slot.get('rank');
    return own !== undefined && literalOf(own) === undefined;
  };
  return {
    partitionable: snapshot.machines.filter(({ slots }) => slots.some((slot) => flagOf(slot, 'partitionableslot')))
      .length,
    alreadyRanking: snapshot.machines.filter(({ slots }) => slots.some(hasRank)).map(({ name }) => name),
    jobs,
  };
}

export type JobTrait =
  | { by: 'word'; text: string; anyCase: boolean }
  | { by: 'owner'; text: string }
  | { by: 'tag'; text: string; attribute: string };
