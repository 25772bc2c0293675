import type { Ad } from '../../classad/classad.ts';
import { numberOf } from '../../classad/evaluation/attributes.ts';
import { evaluateAttribute } from '../../classad/evaluation/evaluate.ts';
import { readAds } from '../../classad/read-ads.ts';
import type { Fix } from '../../diagnostic.ts';
import type { Clause } from '../../submit/job-ad/job-ad.ts';
import { capitalized, durationInWords, plural } from '../../words.ts';
import { Matcher } from '../match/matcher.ts';
import type { Snapshot } from '../match/snapshot.ts';
import { judge } from '../match/verdict.ts';
import type { ExplainedJob } from '../site/queued-job.ts';
import { needInWords } from './condition-words.ts';
import { conditionsOf, isAboutSystem } from './conditions.ts';
import { allSlots, conflictInWords, smallestConflict } from './conflict.ts';
import { refusalsOf } from './refusal.ts';

const groupWords = {
  free: ['can start now', 'can start now'],
  busy: ['busy', 'busy'],
  refuse: ['refuses it', 'refuse it'],
  never: ['never fits', 'never fit'],
};
export type Group = keyof typeof groupWords;

export function groupInWords(group: Group, count: number): string {
  return plural(count, groupWords[group][0]!, groupWords[group][1]);
}

export interface ConditionReport extends Clause {
  words: string;
  /** The machines that fail it, whatever the other conditions say. */
  removes: number;
  /** The machines that meet it and all those before it. */
  left: number;
  inConflict: boolean;
}

export interface Offer extends Fix {
  /** The machines that the changed job fits. */
  fit: number;
}

/** Counts are of machines. It is plain data, so it can leave the worker. */
export interface WhyNot {
  groups: Record<Group, number>;
  conditions: ConditionReport[];
  /** Why no machine meets the job's conditions. Empty if one does. */
  conflict: string[];
  /** Who turns the job down, and why. */
  refusals: string[];
  /** Set where machines fit only once a requirement has lapsed. */
  wait?: string;
  /** Why the answer may not be the pool's. */
  unknown?: string;
  /** These two need a submit file. */
  offers?: Offer[];
  sweep?: string[];
}

export const fitsNowhere = ({ groups }: WhyNot): boolean => groups.free + groups.busy === 0;

/** Needs only the job's ad, so it serves a job in the queue as well as a draft. */
export function explainMatch(matcher: Matcher, job: ExplainedJob): WhyNot {
  const { machines, fit, free: freeAtLast, refuse, waitSeconds } = judge(matcher);
  const free = waitSeconds ? 0 : freeAtLast;
  const conditions = conditionsOf(matcher, job);
  let left = allSlots(matcher);
  const conflict = fit ? [] : smallestConflict(conditions, left);
  const hidden = conflict.filter(
    ({ origin, expr }) => origin === 'site' || (origin === 'appended' && isAboutSystem(expr)),
  );
  const standing = matcher.standing();
  const causes = conflict.length
    ? [
        conflictInWords(matcher, job.ad, conflict, conditions),
        ...hidden.map(({ origin, text, reason }) =>
          origin === 'site' ? `${text} is not in the file. ${reason}` : `HTCondor adds ${text} by itself. ${reason}`,
        ),
        ...new Set(conflict.flatMap(({ siteValue }) => siteValue ?? [])),
      ]
    : [];
  return {
    groups: { free, busy: fit - free, refuse, never: machines - fit - refuse },
    conditions: conditions.map((condition) => {
      const { expr, slots, ...clause } = condition;
      left = left.and(slots);
      return {
        ...clause,
        words: capitalized(needInWords(expr, job.ad)),
        removes: machines - matcher.machinesIn(slots),
        left: matcher.machinesIn(left),
        inConflict: conflict.includes(condition),
      };
    }),
    conflict: machines ? causes : ['The pool lists no machines.'],
    refusals: refuse ? refusalsOf(matcher, job.ad, standing.refuse, standing.fit, refuse) : [],
    wait: waitSeconds
      ? `No machine that it insists on fits, so it waits ${durationInWords(waitSeconds)} before it takes another.`
      : undefined,
    unknown: matcher.unknown,
  };
}

/** Scheduler, grid and local jobs run on no machine of the pool. */
const unmatchedUniverses = new Set([7, 9, 12]);

export const isMatched = (job: Ad): boolean => !unmatchedUniverses.has(numberOf(job, 'jobuniverse') ?? 0);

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

/** The explanation as lines for a terminal. Conditions that remove no machine are left out. */
export function whyNotLines(whyNot: WhyNot): string[] {
  const { groups, conditions, conflict, refusals, wait, unknown, offers = [], sweep = [] } = whyNot;
  const counts = Object.entries(groups).map(([group, count]) => groupInWords(group as Group, count));
  return [
    `Machines: ${counts.join(', ')}`,
    ...conditions
      .filter(({ removes }) => removes)
      .map(
        ({ words, removes, left, origin, text }) =>
          `  ${words}: removes ${removes}, leaves ${left} [${origin === 'user' ? '' : 'added: '}${text}]`,
      ),
    ...(fitsNowhere(whyNot) ? ['No machine can run the job.'] : []),
    ...conflict,
    ...refusals,
    ...offers.map(({ label, fit }) => `  ${label}: fits ${plural(fit, 'machine')}`),
    ...(wait ? [wait] : []),
    ...sweep,
    ...(unknown ? [`Perch can't be sure, because ${unknown}.`] : []),
  ];
}
