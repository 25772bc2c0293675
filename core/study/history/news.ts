// What the desktop is told of submissions: a notification, and the taskbar's progress bar.
import { doneOf } from '../progress/outlook.ts';
import type { Stuck, Submission } from '../submission.ts';
import { listInWords, plural } from '../../words.ts';

export const stuckJobs = (stuck: Stuck | null): number => (stuck ? stuck.unmade + stuck.missing + stuck.endless : 0);

type StuckCause = Exclude<keyof Stuck, 'isFeedHeld'>;

const sentences: Record<StuckCause, (jobs: string, stuck: Stuck) => string> = {
  unmade: (jobs, { isFeedHeld }) =>
    `The scheduler won’t queue the other ${jobs} until ${isFeedHeld ? 'you release the submission' : 'held ones are released or removed'}.`,
  missing: (jobs) => `The scheduler has no trace of ${jobs}, in its queue or its history.`,
  endless: (jobs) => `The submit file’s rules keep starting ${jobs} again, and set no limit.`,
};

/** A sentence for each reason why jobs will not end by themselves. */
export function stuckInWords(stuck: Stuck | null): { cause: StuckCause; text: string }[] {
  return (['missing', 'endless', 'unmade'] as const).flatMap((cause) =>
    stuck?.[cause] ? { cause, text: sentences[cause](plural(stuck[cause], 'job'), stuck) } : [],
  );
}

export interface News {
  title: string;
  body: string;
}

export interface TaskbarProgress {
  /** From 0 to 1. */
  done: number;
  mode: 'normal' | 'paused' | 'error';
}

function outcomeInWords({ counts, jobs }: Submission): string {
  if (counts.succeeded === jobs) return jobs === 1 ? 'It succeeded.' : `All ${plural(jobs, 'job')} succeeded.`;
  const states = (['succeeded', 'failed', 'removed'] as const).filter((state) => counts[state]);
  return `${listInWords(states.map((state) => `${counts[state].toLocaleString('en')} ${state}`))}.`;
}

/** Only the first hold and the first failure are news, so that a sweep that goes wrong rings once. */
export function newsOf(before: Submission | undefined, now: Submission): News | undefined {
  if (!before) return undefined;
  const name = now.file.split(/[\\/]/).at(-1);
  if (now.state !== before.state && now.state === 'finished')
    return { title: `${name} has finished`, body: outcomeInWords(now) };
  if (now.failure && !before.failure && now.failure.code !== 'cancelled') {
    const title = now.state === 'not-sent' ? `${name} was not sent` : `${name} needs you`;
    return { title, body: now.failure.message };
  }
  const [stuck] = before.stuck ? [] : stuckInWords(now.stuck).filter(({ cause }) => cause !== 'unmade');
  if (stuck) return { title: `${name} needs you`, body: stuck.text };
  if (now.counts.held && !before.counts.held)
    return { title: `${name}: ${plural(now.counts.held, 'job')} held`, body: 'Open Perch to see why, and the fix.' };
  if (now.counts.failed && !before.counts.failed && now.counts.idle + now.counts.running)
    return { title: `${name}: ${plural(now.counts.failed, 'job')} failed`, body: 'The others are still under way.' };
  return undefined;
}

/** Undefined when nothing is in the pool. */
export function taskbarProgress(submissions: readonly Submission[]): TaskbarProgress | undefined {
  const active = submissions.filter(({ state }) => state === 'submitted');
  const total = (count: (submission: Submission) => number): number =>
    active.reduce((sum, each) => sum + count(each), 0);
  if (!active.length) return undefined;
  const mode = total(({ counts }) => counts.failed)
    ? 'error'
    : total(({ counts }) => counts.held)
      ? 'paused'
      : 'normal';
  return { done: total(doneOf) / total(({ jobs }) => jobs), mode };
}

/** The name under which the window finds the news among what is remembered, until the user dismisses it. */
export const DAMAGED_HISTORY = 'damagedHistory';

export interface DamagedHistory {
  /** Where the damaged file is kept. */
  folder: string;
  /** How many submissions could be read from it. */
  rescued: number;
}

export function damageInWords({ folder, rescued }: DamagedHistory): string {
  const outcome = rescued ? `rescued ${plural(rescued, 'submission')}` : 'could rescue no submission';
  return `Perch’s history was damaged. Perch ${outcome}, and kept the damaged file in ${folder}. Jobs that are missing from the history may still be running, so look in the queue before you submit them again.`;
}
