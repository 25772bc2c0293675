// How far a submission's running jobs have got, and when all will have ended. Times are in milliseconds.
import * as v from 'valibot';
import type { Finish, Outlook } from './outlook.ts';

const sighting = v.object({ at: v.number(), fraction: v.number() });

/** A job's progress number, over one attempt. */
export const paceSchema = v.object({
  /** Where the number last started from, if that was not zero at the job's start. */
  isFromZero: v.boolean(),
  first: sighting,
  last: sighting,
});
export type Pace = v.InferOutput<typeof paceSchema>;

export function withSighting(pace: Pace | undefined, last: Pace['last'], isFromZero: boolean): Pace {
  if (pace && last.fraction >= pace.last.fraction) return { ...pace, last };
  return { isFromZero: isFromZero && !pace, first: last, last };
}

export interface Started {
  startedAt: number;
  /** The time of earlier attempts whose work it kept. */
  carried: number;
}

export interface Standing {
  now: number;
  ended: (Started & { endedAt: number; hasFailed: boolean })[];
  running: (Started & { pace?: Pace })[];
  waiting: number;
  /** The run times of the study's earlier submissions. */
  earlier: number[];
}

/** A place that was in use so lately is between two jobs, and not lost. */
const LATELY_MS = 60_000;
const TRIALS = 21;
const MOST_PLACES = 64;
const MOST_ROUNDS = 6;

const ascending = (values: number[]): number[] => values.toSorted((a, b) => a - b);
const medianOf = (values: number[]): number => ascending(values)[values.length >> 1] ?? 0;
const meanOf = (values: number[]): number => values.reduce((sum, each) => sum + each, 0) / values.length;

function countWhile(sorted: number[], holds: (value: number) => boolean): number {
  let [from, to] = [0, sorted.length];
  while (from < to) {
    const middle = (from + to) >> 1;
    if (holds(sorted[middle]!)) from = middle + 1;
    else to = middle;
  }
  return from;
}

/** Its pace between two sightings leaves out the time that it took to start up. */
function endByPace({ startedAt, pace }: Standing['running'][number]): number | undefined {
  if (!pace) return undefined;
  const { first, last, isFromZero } = pace;
  const from = isFromZero && last.fraction - first.fraction < 0.05 ? { at: startedAt, fraction: 0 } : first;
  const gained = last.fraction - from.fraction;
  return gained >= 0.01 && last.at > from.at
    ? last.at + ((1 - last.fraction) * (last.at - from.at)) / gained
    : undefined;
}

/** A job that Perch does not look at is taken to keep the pace of those that it does, but never to lead them. */
function partDoneOf({ now, running }: Standing): number {
  const seen = running.flatMap((job) => (job.pace ? { ...job, ...job.pace.last } : []));
  const furthest = Math.max(0, ...seen.map(({ fraction }) => fraction));
  const rate = medianOf(
    seen.map(({ fraction, at, startedAt, carried }) => fraction / Math.max(1, at - startedAt + carried)),
  );
  const fractionOf = ({ pace, startedAt, carried }: Standing['running'][number]): number =>
    pace?.last.fraction ?? Math.min(furthest, rate * Math.max(0, now - startedAt + carried));
  return running.reduce((sum, job) => sum + Math.min(0.99, fractionOf(job)), 0);
}

/**
 * For each run time, in order, the share of jobs that take longer (Kaplan and Meier's estimate). The first jobs to end
 * are the short ones, so those that still run count too, for as long as they have.
 */
function sharesLonger(times: number[], unfinished: number[]): number[] {
  let [share, passed] = [1, 0];
  return times.map((time, at) => {
    while (unfinished[passed]! < time) passed++;
    return (share *= 1 - 1 / (times.length - at + unfinished.length - passed));
  });
}

/** How many run at once, and how long a place stays empty between two. */
function placesOf({ now, ended, running }: Standing): { places: number; pause: number } {
  const starts = ascending([...ended, ...running].map(({ startedAt }) => startedAt));
  const ends = ascending(ended.map(({ endedAt }) => endedAt));
  let [places, started] = [running.length, 0];
  const pauses = ends.flatMap((end, earlier) => {
    while (starts[started]! < end) started++;
    if (now - end < LATELY_MS) places = Math.max(places, started - earlier);
    return starts[started]! - end < LATELY_MS ? starts[started]! - end : [];
  });
  return { places, pause: medianOf(pauses) };
}

/** Plays out the rest several times, with run times drawn from those that are known. */
function finishOf(standing: Standing): Finish | undefined {
  const { now, ended, running, waiting, earlier } = standing;
  const jobs = running.map((job) => {
    const end = endByPace(job) ?? 0;
    return { had: Math.max(0, now - job.startedAt) + job.carried, left: end > now ? end - now : undefined };
  });
  const timesOf = (hasFailed: boolean): number[] =>
    ended.filter((job) => job.hasFailed === hasFailed).map((job) => job.endedAt - job.startedAt + job.carried);
  const foreseen = jobs.flatMap(({ had, left }) => (left === undefined ? [] : had + left));
  const own = [...timesOf(false), ...foreseen];
  const whole = own.length ? own : earlier;
  const typical = medianOf(whole);
  // A job that fails at once says nothing of how long the work takes.
  const times = ascending([...whole, ...timesOf(true).filter((time) => time >= typical / 2)]);
  const unfinished = ascending(jobs.flatMap(({ had, left }) => (left === undefined ? had : [])));
  const shares = sharesLonger(times, unfinished);
  const [longest, oldest] = [times.at(-1)!, unfinished.at(-1) ?? 0];
  const { places, pause } = placesOf(standing);
  if (!whole.length || !places || shares.at(-1)! > 0.5 || oldest > 2 * longest + 5000) return undefined;

  // The golden ratio spreads draws evenly, and the same standing always gives the same answer.
  let chance = 0;
  const random = (): number => (chance = (chance + 0.618_033_988_75) % 1);
  function timeLeft(had: number): number {
    const drawn = random();
    const share = (shares[countWhile(times, (time) => time < had) - 1] ?? 1) * drawn;
    const time = share > 0 ? times[countWhile(shares, (each) => each > share)] : undefined;
    // One that outlasts all the others may do so by as much again.
    const passed = Math.max(had, oldest, longest);
    return (time ?? passed + random() * 2 * Math.max(passed - typical, typical / 10)) - had;
  }
  const mean = meanOf(Array.from({ length: 200 }, () => timeLeft(0)));
  const thinning = Math.ceil(places / MOST_PLACES);
  const trials = Array.from({ length: TRIALS }, () => {
    const ends = ascending(jobs.map(({ had, left }) => left ?? timeLeft(had)));
    const free = [...Array<number>(places - ends.length).fill(0), ...ends].filter((_, at) => at % thinning === 0);
    const rounds = Math.max(0, Math.floor(waiting / places) - MOST_ROUNDS);
    for (let left = ((waiting - rounds * places) * free.length) / places; left > 0; left--) {
      free[free.indexOf(Math.min(...free))]! += pause + timeLeft(0);
    }
    return Math.max(ends.at(-1) ?? 0, Math.max(...free) + rounds * (mean + pause));
  });

  const [least, likely, most] = [2, TRIALS >> 1, TRIALS - 3].map((at) => ascending(trials)[at]!) as [
    number,
    number,
    number,
  ];
  const spread = Math.sqrt(meanOf(times.map((time) => (time - mean) ** 2))) / (mean || 1);
  // The known run times are only a sample of all.
  const doubt = 1.1 + (waiting || unfinished.length ? (2 * spread) / Math.sqrt(times.length) + 0.3 / times.length : 0);
  return {
    earliest: now + least / doubt,
    likely: now + likely,
    latest: now + most * doubt,
    basis: foreseen.length ? 'progress' : own.length ? 'ended' : 'earlier',
  };
}

export function estimate(standing: Standing): Outlook {
  const isUnderWay = standing.running.length + standing.waiting > 0;
  return { partDone: partDoneOf(standing), finish: isUnderWay ? finishOf(standing) : undefined };
}
