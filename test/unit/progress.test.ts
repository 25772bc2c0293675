import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { anchorOf, curveOf, freshFrom, GAP, pastGap, wholeLinesOf } from '../../core/study/progress/curve.ts';
import { estimate, withSighting } from '../../core/study/progress/estimate.ts';
import { finishInWords, percentDone, together } from '../../core/study/progress/outlook.ts';
import { fractionOf, printedEnd, readProgressRule, setProgressRule } from '../../core/study/progress/rule.ts';
import { parseDocument } from '../../core/submit/document.ts';
import { applyEdits } from '../../core/text.ts';

const MINUTE = 60_000;

/** Runs jobs of these minutes in turn on so many places, and gives how they stand at any time. */
function simulate(minutes, places, { pause = 0, fails = () => false, printsProgress = false } = {}) {
  const free = Array.from({ length: places }, (_, at) => at * 1000);
  const jobs = minutes.map((time, at) => {
    const place = free.indexOf(Math.min(...free));
    const job = { startedAt: free[place], endedAt: free[place] + time * MINUTE, carried: 0, hasFailed: fails(at) };
    free[place] = job.endedAt + pause;
    return job;
  });
  const paceOf = ({ startedAt, endedAt }, at) =>
    withSighting(undefined, { at, fraction: (at - startedAt) / (endedAt - startedAt) }, true);
  const at = (now) => ({
    now,
    earlier: [],
    ended: jobs.filter(({ endedAt }) => endedAt <= now).slice(-500),
    running: jobs
      .filter(({ startedAt, endedAt }) => startedAt <= now && now < endedAt)
      .map((job, at) => ({
        startedAt: job.startedAt,
        carried: 0,
        pace: printsProgress && at < 8 ? paceOf(job, now) : undefined,
      })),
    waiting: jobs.filter(({ startedAt }) => startedAt > now).length,
  });
  return { at, end: Math.max(...jobs.map(({ endedAt }) => endedAt)) };
}

/** The error as a share of the whole time. */
const errorAt = ({ at, end }, now) => Math.abs(estimate(at(now)).finish.likely - end) / end;
const alike = (count, minutes) => Array(count).fill(minutes);

describe('the finish time', () => {
  test.each([
    [12, 4],
    [13, 4],
    [3, 1],
    [5000, 300],
  ])('of %i equal jobs on %i places is right from the first round on', (jobs, places) => {
    const pool = simulate(alike(jobs, 60), places, { pause: 20_000 });
    expect(estimate(pool.at(30 * MINUTE)).finish).toBeUndefined();
    for (const share of [0.4, 0.6, 0.9]) expect(errorAt(pool, pool.end * share)).toBeLessThan(0.03);
  });

  test('of jobs that differ widely mostly lies in the range that is given', () => {
    const spread = fc.noBias(fc.integer({ min: -1000, max: 1000 }));
    const pools = fc.sample(fc.array(fc.tuple(spread, spread), { minLength: 24, maxLength: 200, size: 'max' }), {
      seed: 1,
      numRuns: 60,
    });
    const trials = pools.flatMap((draws, turn) => {
      const pool = simulate(
        draws.map(([a, b]) => 30 * Math.exp((a + b) / 1500)),
        2 + (turn % 12),
      );
      return [0.25, 0.5, 0.75].flatMap((share) => {
        const { finish } = estimate(pool.at(pool.end * share));
        if (!finish) return [];
        return {
          isWithin: finish.earliest <= pool.end && pool.end <= finish.latest,
          error: errorAt(pool, pool.end * share),
        };
      });
    });
    const errors = trials.map(({ error }) => error).sort((a, b) => a - b);
    expect(trials.length).toBeGreaterThan(160);
    expect(trials.filter(({ isWithin }) => isWithin).length / trials.length).toBeGreaterThan(0.85);
    expect(errors[errors.length >> 1]).toBeLessThan(0.08);
  });

  test('is not thrown by quick failures, nor by the one short job that ends first', () => {
    const pool = simulate([...alike(20, 0.05), ...alike(12, 60)], 4, { fails: (at) => at < 20 });
    expect(estimate(pool.at(10 * MINUTE)).finish).toBeUndefined();
    expect(errorAt(pool, 70 * MINUTE)).toBeLessThan(0.03);
    expect(estimate(simulate([5, ...alike(11, 60)], 4).at(6 * MINUTE)).finish).toBeUndefined();
  });

  test('is unknown while nothing runs, or a job far outlasts the rest', () => {
    const pool = simulate([...alike(7, 10), 500], 4);
    expect(estimate(pool.at(60 * MINUTE)).finish).toBeUndefined();
    expect(estimate({ ...pool.at(15 * MINUTE), now: 25 * MINUTE, running: [], waiting: 4 }).finish).toBeUndefined();
  });

  test('comes from the progress number, or from earlier runs, before any job has ended', () => {
    const lone = simulate([100], 1, { printsProgress: true });
    expect(estimate(lone.at(6 * MINUTE)).partDone).toBeCloseTo(0.06);
    expect(errorAt(lone, 6 * MINUTE)).toBeLessThan(0.001);
    const sweep = simulate(alike(100, 60), 40, { printsProgress: true });
    expect(errorAt(sweep, 15 * MINUTE)).toBeLessThan(0.03);
    expect(estimate(sweep.at(15 * MINUTE)).partDone).toBeCloseTo(10, 0);
    const { finish } = estimate({ ...simulate([60], 1).at(MINUTE), earlier: [60 * MINUTE] });
    expect(finish).toMatchObject({ likely: 60 * MINUTE, basis: 'earlier' });
  });

  test('of a job that resumed goes by its pace since', () => {
    const resumed = withSighting(undefined, { at: MINUTE, fraction: 0.5 }, false);
    const finishOf = (pace) =>
      estimate({ now: pace.last.at, ended: [], earlier: [], waiting: 0, running: [{ startedAt: 0, carried: 0, pace }] })
        .finish?.likely;
    expect(finishOf(resumed)).toBeUndefined();
    expect(finishOf(withSighting(resumed, { at: 11 * MINUTE, fraction: 0.6 }, false))).toBeCloseTo(51 * MINUTE);
  });

  test('is put no more exactly than it is known', () => {
    const now = new Date(2030, 0, 7, 9, 3).getTime();
    const finishIn = (...minutes) => {
      const [earliest, likely, latest] = minutes.map((each) => now + each * MINUTE);
      return { earliest, likely, latest, basis: 'ended' };
    };
    const words = (finish, held = 0) => finishInWords({ outlook: { finish }, counts: { held } }, now);
    expect(words(finishIn(38, 41, 45))).toMatch(/^about 40 min left, until 0?9:45/);
    expect(words(finishIn(22, 41, 97))).toMatch(/^20 min to 1.5 h left, likely done by 10:30/);
    expect(words(finishIn(0.2, 0.3, 0.5), 2)).toBe('under a minute left, not counting 2 held jobs');
    expect(together([{ partDone: 0.5, finish: finishIn(1, 2, 3) }, { partDone: 0 }])).toEqual({ partDone: 0.5 });
  });
});

test('the bar counts finished work, and is not full while anything runs', () => {
  const counts = { succeeded: 0, failed: 0, removed: 0, running: 1, held: 0 };
  expect(percentDone({ jobs: 1, counts })).toBe(0);
  expect(percentDone({ jobs: 1, counts, outlook: { partDone: 0.06 } })).toBe(6);
  expect(percentDone({ jobs: 1000, counts: { ...counts, succeeded: 999 }, outlook: { partDone: 1 } })).toBe(99);
  expect(percentDone({ jobs: 4, counts: { ...counts, failed: 1, held: 2 } })).toBe(25);
});

describe('the progress number', () => {
  test.each([{ end: '5000' }, { end: '2.0e-3' }, { end: '$(steps)' }, { file: 'log of run.txt' }])(
    'is kept: %j',
    (more) => {
      const rule = { pattern: String.raw`Step (\d+) of 5 in`, file: 'output', ...more };
      const text = 'executable = a\r\nqueue\r\n';
      const doc = parseDocument(applyEdits(text, setProgressRule(parseDocument(text), rule)));
      expect(readProgressRule(doc)).toEqual(rule);
      expect(applyEdits(doc.text, setProgressRule(doc, undefined))).toBe(text);
    },
  );

  test('says why a comment can’t be used', () => {
    const read = (text) => readProgressRule(parseDocument(`# Perch-Progress: ${text}\nqueue`));
    expect(read('Step of 500')).toContain('Write it as');
    expect(read('/Step/ in output')).toContain('has no group');
  });

  test('takes the end that is printed after it, and is nothing past that', () => {
    const lines = ['45%', '4,5 % done', '120 of 5000, dt=2', '0.3 s / 2.0D+00 s', '120/5000', '120  5000'];
    expect(lines.map((line) => printedEnd(line))).toEqual([100, 100, 5000, 2, 5000, null]);
    expect([fractionOf(3, 4), fractionOf(5, 4), fractionOf(NaN, 4), fractionOf(3, null)]).toEqual([
      0.75,
      undefined,
      undefined,
      undefined,
    ]);
  });
});

describe('a live curve', () => {
  test('takes each whole line once, however the looks fall, or knows that it missed some', () => {
    const file = Array.from({ length: 3000 }, (_, at) => `residual ${at}\n`).join('');
    const steps = fc.array(fc.integer({ min: 0, max: 9000 }), { minLength: 1 });
    const property = fc.property(steps, fc.integer({ min: 4000, max: 12_000 }), (growths, window) => {
      let [size, anchor, next] = [0, '', 0];
      for (const growth of growths) {
        size = Math.min(size + growth, file.length);
        const lines = wholeLinesOf(file.slice(Math.max(0, size - window), size), size <= window);
        const from = anchor ? freshFrom(lines, anchor) : undefined;
        const numbers = [...lines.slice(from ?? (anchor ? pastGap(lines, anchor) : 0)).matchAll(/(.*)\n/g)].map(
          ([, line]) => Number(line.slice(9)),
        );
        if (from === undefined) expect(numbers[0] ?? next).toBeGreaterThanOrEqual(next);
        const first = from === undefined ? numbers[0] : next;
        expect(numbers).toEqual(numbers.map((_, at) => first + at));
        next = numbers.length ? numbers.at(-1) + 1 : next;
        anchor = anchorOf(lines);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  const drawn = (resumes, ...stretches) => {
    const all = stretches.map(([attempt, ...values]) => ({ attempt, values: Float64Array.from(values) }));
    const curve = curveOf(all, resumes);
    return { ...curve, y: curve.attempts.map(({ y }) => y) };
  };

  test('keeps an attempt that started again, even with the same numbers', () => {
    expect(drawn(false, [1, 9, 8, 7], [2, 9, 8])).toMatchObject({
      y: [
        [9, 8, 7],
        [9, 8],
      ],
      restarts: [{ at: 3.5, attempt: 2 }],
    });
    // The new file was seen before the log told of the eviction.
    expect(drawn(false, [1, 9, 8], [1, 6], [2, 6, 5]).y.flat()).toEqual([9, 8, 6, 5]);
  });

  test('doubles nothing that came back from a checkpoint', () => {
    expect(drawn(true, [1, 9, 8, 7], [2, 9, 8, 7, 6], [3, 9, 8, 7, 6, 5]).y).toEqual([[9, 8, 7], [6], [5]]);
    expect(drawn(true, [1, 9, 8, 7], [2, 9, 8, 7.5]).y).toEqual([[9, 8, 7], [7.5]]);
    expect(drawn(true, [1, 9, 8], [2, 7, 6]).y.flat()).toEqual([9, 8, 7, 6]);
    expect(drawn(true, [1, GAP, 7, 6], [2, 9, 8, 7, 6, 5]).y).toEqual([[7, 6], [5]]);
    expect(drawn(true, [1, 9, 8, 7, 6], [2, GAP, 7, 6, 5])).toMatchObject({ y: [[9, 8, 7, 6], [5]], gaps: [] });
  });

  test('shows gaps and broken numbers, and stays small without losing a spike', () => {
    expect(drawn(false, [1, 9, GAP, 0, NaN])).toMatchObject({
      y: [[9, NaN, 0, NaN]],
      gaps: [1.5],
      notNumbers: 1,
      notPositive: 1,
    });
    const values = new Float64Array(1e6).map((_, at) => (at === 654_321 ? 99 : 1 / (at + 1)));
    const [{ x, y }] = curveOf([{ attempt: 1, values }], false).attempts;
    expect(x.length).toBeLessThan(7500);
    expect([x[y.indexOf(99)], y.at(-1)]).toEqual([654_322, 1e-6]);
  });
});
