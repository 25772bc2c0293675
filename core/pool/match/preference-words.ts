import { fewInWords, plural } from '../../words.ts';
import type { Preference, RankedMachine } from './preference.ts';

/** Without its domain. An address stays whole. */
export function shortName({ name }: Pick<RankedMachine, 'name'>): string {
  return /^[\d.]+$/.test(name) ? name : name.replace(/\..*/, '');
}

/** Whether the job's rank gets it what it wants. Undefined where it wants nothing, or no machine is free. */
export function rankOutcome(preference: Preference): { isMet: boolean; sentence: string } | undefined {
  const { picked, liked, rankChangesPick, pickIsAmongBest, picksSmallest } = preference;
  if (!picked[0] || !liked[0]) return undefined;
  const [pick, best] = [shortName(picked[0]), shortName(liked[0])];
  if (pickIsAmongBest) {
    const sentence = rankChangesPick
      ? `Your preference counts: it puts ${pick} first.`
      : `The pool would pick ${pick} anyway, and it is among your best. That can change as the pool fills.`;
    return { isMet: true, sentence };
  }
  if (liked[0].state === 'busy') {
    return { isMet: false, sentence: `${best} is busy, and a preference never waits: the job would start on ${pick}.` };
  }
  const reason = picked[0].prefersJob
    ? 'the pool first serves a machine that prefers this job'
    : picksSmallest
      ? 'the pool picks the smallest machine that fits'
      : 'the pool goes by its own order first';
  const verdict = rankChangesPick ? 'only breaks a tie' : "won't count";
  return { isMet: false, sentence: `Your preference ${verdict}: ${reason}, so the job gets ${pick} and not ${best}.` };
}

/** Three at most are named. */
export function machinesInWords(names: readonly string[]): string {
  return fewInWords(
    names.map((name) => shortName({ name })),
    3,
    (count) => plural(count, 'other machine'),
  );
}

export function preferredByInWords({ preferredBy, makingRoom }: Preference): string | undefined {
  if (!preferredBy.length) return undefined;
  const who = makingRoom.length < preferredBy.length ? `${machinesInWords(makingRoom)} ` : '';
  const makesRoom = makingRoom.length ? `, and ${who}would stop a running job to make room` : '';
  const verb = preferredBy.length === 1 ? 'prefers' : 'prefer';
  return `${machinesInWords(preferredBy)} ${verb} this job to others (the machine's own RANK)${makesRoom}.`;
}
