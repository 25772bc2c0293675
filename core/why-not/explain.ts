import type { Fix } from '../diagnostic.ts';
import type { Matcher } from '../match/matcher.ts';
import { judge } from '../match/verdict.ts';
import type { Clause } from '../submit/job-ad/job-ad.ts';
import { capitalized, durationInWords, plural } from '../words.ts';
import { needInWords } from './condition-words.ts';
import { conditionsOf, type ExplainedJob } from './conditions.ts';
import { allSlots, conflictInWords, smallestConflict } from './conflict.ts';
import { isAboutSystem } from './demand.ts';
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
    refusals: refuse ? refusalsOf(matcher, job.ad, standing.refuse, standing.free.or(standing.busy), refuse) : [],
    wait: waitSeconds
      ? `No machine that it insists on fits, so it waits ${durationInWords(waitSeconds)} before it takes another.`
      : undefined,
    unknown: matcher.unknown,
  };
}
