import { numberOf } from '../classad/attributes.ts';
import type { Ad } from '../classad/classad.ts';
import type { Expansion } from '../submit/expand.ts';
import type { World } from '../submit/world.ts';
import { explainMatch, type WhyNot } from './explain.ts';
import { findOffers, type Draft } from './offers.ts';
import { sweepMisfits } from './sweep.ts';

/** Scheduler, grid and local jobs run on no machine of the pool. */
const unmatchedUniverses = new Set([7, 9, 12]);
export const isMatched = (job: Ad): boolean => !unmatchedUniverses.has(numberOf(job, 'jobuniverse') ?? 0);

/** The explanation for a submit file's first job, with the changes to offer and the other jobs that fit nowhere. */
export function explainFile(draft: Draft, expansion: Expansion, world: World): WhyNot | undefined {
  if (!isMatched(draft.jobAd.ad)) return undefined;
  const whyNot = explainMatch(draft.matcher, draft.jobAd);
  return {
    ...whyNot,
    offers: whyNot.conflict.length ? findOffers(draft, world) : [],
    sweep: sweepMisfits(expansion, draft.jobAd, draft.matcher, world),
  };
}
