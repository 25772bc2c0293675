import { numberOf } from '../classad/attributes.ts';
import { evaluateAttribute } from '../classad/evaluate.ts';
import { readAds } from '../classad/read-ads.ts';
import { Matcher } from '../match/matcher.ts';
import type { Snapshot } from '../match/snapshot.ts';
import { durationInWords } from '../words.ts';
import { isMatched } from './explain-file.ts';
import { explainMatch, fitsNowhere, type WhyNot } from './explain.ts';

export interface Waiting {
  whyNot?: WhyNot;
  /** What keeps it waiting, where that is not a lack of machines that fit. */
  cause?: string;
}

/** Why a job waits, from its ad as `condor_q -long` prints it. `now` is in seconds. */
export function explainQueued(snapshot: Snapshot, job: { ad: string; now: number; version?: string }): Waiting {
  const { now, version } = job;
  const [ad] = readAds(job.ad);
  if (!ad || !isMatched(ad)) return { cause: 'It runs on no machine of the pool, and waits for the scheduler.' };
  const whyNot = explainMatch(new Matcher(snapshot, ad, { now, version }), { ad });
  if (fitsNowhere(whyNot) || whyNot.wait) return { whyNot };

  const deferred = (numberOf(ad, 'deferraltime') ?? 0) - now;
  if (deferred > 0) return { whyNot, cause: `It is set to start in ${durationInWords(deferred)}.` };
  const rejection = evaluateAttribute('lastrejmatchreason', { my: ad });
  const isLatest = (numberOf(ad, 'lastrejmatchtime') ?? 0) > (numberOf(ad, 'lastmatchtime') ?? 0);
  if (isLatest && typeof rejection === 'string' && !/no match found/i.test(rejection)) {
    return { whyNot, cause: `HTCondor last passed it over with “${rejection.trim()}”.` };
  }
  const cause = whyNot.groups.free
    ? 'It waits its turn. HTCondor hands out machines about once a minute, first to those who have used the pool least.'
    : 'It waits for one of the busy machines.';
  return { whyNot, cause };
}
