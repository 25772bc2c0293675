import { readDuration, readSize, refuseText, sizeIn } from '../../amounts.ts';
import { LARGEST_LIMIT, type HoldFix, type JobAction, type Limit } from '../hold-facts.ts';
import { durationInWords, memoryInWords, plural } from '../../words.ts';

export const limitNames: Record<Limit, string> = { memory: 'memory', disk: 'disk', time: 'the time limit' };

export const amountInWords = (limit: Limit, amount: number): string =>
  limit === 'time' ? durationInWords(amount) : memoryInWords(amount);

/** A job that was stopped at its limit needs an unknown amount more: half again of a size, and twice the time. */
export function raisedAmount(limit: Limit, most: number): number {
  const wanted = most * (limit === 'time' ? 2 : 1.5);
  const [small, large] = limit === 'time' ? [60, 3600] : [128, 1024];
  const step = wanted > large ? large : small;
  return Math.min(LARGEST_LIMIT, Math.ceil(wanted / step) * step);
}

/** Reads "6 GB" or "1 h 30 min". It needs the unit, since "8" could be meant as MB or GB. */
export function readLimit(limit: Limit, typed: string): number {
  const amount = limit === 'time' ? readDuration(typed) : sizeIn(readSize(typed), 'MB');
  if (amount > LARGEST_LIMIT) refuseText('That is too large. Type a smaller amount.');
  return amount || refuseText('Type an amount above 0.');
}

/** For the command. Undefined for what is no amount. A script that prints 1.500GB means one and a half. */
export function readAmount(limit: Limit, typed: string): number | undefined {
  try {
    return readLimit(limit, typed.replace(/^\s*\+/, '').replace(/\.\d{3}(?!\d)/g, '$&0'));
  } catch {
    return undefined;
  }
}

export function fixInWords(fix: HoldFix): string {
  if (fix.kind === 'raise')
    return `Raise ${limitNames[fix.limit]} to ${amountInWords(fix.limit, fix.amount)} and release`;
  return fix.kind === 'send-files' ? 'Send my changed files and release' : 'Release';
}

const words: Record<JobAction, { done: string; needs: string }> = {
  hold: { done: 'Held', needs: 'waiting or running' },
  release: { done: 'Released', needs: 'held' },
  remove: { done: 'Removed', needs: 'still in the pool' },
};

export function actionsDone(action: JobAction, jobs: number): string {
  const { done, needs } = words[action];
  return jobs ? `${done} ${plural(jobs, 'job')}.` : `There was nothing to ${action}: none of those jobs is ${needs}.`;
}
