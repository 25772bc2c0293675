// What is said of work that is under way.
import { plural } from '../../words.ts';

/** Milliseconds since 1970. */
export interface Finish {
  earliest: number;
  likely: number;
  latest: number;
  basis: 'progress' | 'ended' | 'earlier';
}

export interface Outlook {
  /** How many jobs' worth the running jobs have done, by their progress number. */
  partDone: number;
  /** When every job that is not held will have ended, if that can be known. */
  finish?: Finish;
}

/** Of several submissions that are under way. Their end is known only if each one's is. */
export function together(outlooks: readonly Outlook[]): Outlook | undefined {
  const partDone = outlooks.reduce((sum, each) => sum + each.partDone, 0);
  const finishes = outlooks.flatMap(({ finish }) => finish ?? []).sort((a, b) => b.likely - a.likely);
  if (!finishes[0] || finishes.length < outlooks.length) return partDone ? { partDone } : undefined;
  return { partDone, finish: { ...finishes[0], latest: Math.max(...finishes.map(({ latest }) => latest)) } };
}

export interface Work {
  jobs: number;
  counts: Record<'idle' | 'running' | 'held' | 'succeeded' | 'failed' | 'removed', number>;
  outlook?: Outlook;
}

export const partDoneOf = ({ counts, outlook }: Work): number =>
  Math.min(outlook?.partDone ?? 0, counts.running * 0.99);

/** In jobs. One that waits, is held, or runs with no progress number has done nothing. */
export function doneOf(work: Work): number {
  const { succeeded, failed, removed } = work.counts;
  return succeeded + failed + removed + partDoneOf(work);
}

export const percentDone = (work: Work): number => Math.floor((100 * doneOf(work)) / (work.jobs || 1) + 1e-9);

const MINUTE_MS = 60_000;
const [HOUR, DAY] = [60, 1440];

/** In minutes: the further off, the coarser. */
const stepFor = (minutes: number): number =>
  minutes < 15 ? 1 : minutes < HOUR ? 5 : minutes < 4 * HOUR ? 30 : minutes < 3 * DAY ? HOUR : DAY;

function roughly(minutes: number): [amount: number, unit: string] {
  const step = stepFor(minutes);
  const rounded = Math.max(1, Math.round(minutes / step)) * step;
  return rounded < HOUR ? [rounded, 'min'] : rounded < 3 * DAY ? [rounded / HOUR, 'h'] : [rounded / DAY, 'days'];
}

function clockInWords(time: number, now: number): string {
  const step = stepFor((time - now) / MINUTE_MS);
  const offset = new Date(time).getTimezoneOffset();
  const local = time / MINUTE_MS - offset;
  const rounded = new Date(step === DAY ? time : (Math.round(local / step) * step + offset) * MINUTE_MS);
  if (step === DAY) return rounded.toLocaleDateString(undefined, { day: 'numeric', month: 'long' });
  const weekday = rounded.toDateString() === new Date(now).toDateString() ? undefined : 'long';
  return rounded.toLocaleString(undefined, { weekday, hour: 'numeric', minute: '2-digit' });
}

/** Such as "about 40 min left, until 15:20". Empty where that is not known. */
export function finishInWords({ outlook, counts }: Work, now: number): string {
  if (!outlook?.finish) return '';
  const { earliest, likely, latest, basis } = outlook.finish;
  const left = (time: number): [number, string] => roughly((time - now) / MINUTE_MS);
  const [[least, unit], most] = [left(earliest), left(latest)];
  const isRange = latest - now > 1.6 * (earliest - now) && [least, unit].join() !== most.join();
  const time = isRange
    ? `${least}${unit === most[1] ? '' : ` ${unit}`} to ${most.join(' ')} left, likely done by ${clockInWords(latest, now)}`
    : `about ${left(likely).join(' ')} left, until ${clockInWords(Math.max(likely, now + MINUTE_MS), now)}`;
  return [
    latest - now < MINUTE_MS ? 'under a minute left' : time,
    ...(basis === 'earlier' ? ['going by earlier runs'] : []),
    ...(counts.held ? [`not counting ${plural(counts.held, 'held job')}`] : []),
  ].join(', ');
}
