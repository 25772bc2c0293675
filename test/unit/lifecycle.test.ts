import Database from 'better-sqlite3';
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { clustersInWords, jobIdOf, procOf } from '../../core/study/clusters.ts';
import { canForget, isOpen } from '../../core/study/submission.ts';
import { readAds } from '../../core/classad/read-ads.ts';
import { ClockChange, eventTime, lastZoneOf } from '../../core/study/log/event-time.ts';
import { comesBackForEver } from '../../core/policy/endless.ts';
import { condorSubmit } from '../../electron/engine/lifecycle/sending/launcher.ts';
import { move, transitions } from '../../electron/engine/lifecycle/step/states.ts';
import { constraintsFor } from '../../electron/engine/lifecycle/step/queue.ts';

describe('the table of transitions', () => {
  const states = Object.keys(transitions);
  const rows = states.flatMap((from) => Object.entries(transitions[from]).map(([on, to]) => [from, on, to]));

  test('is the one in the docs', () => {
    const page = readFileSync(new URL('../../docs/lifecycle.md', import.meta.url), 'utf8');
    const tableAfter = (heading) =>
      new RegExp(`^\\| ${heading} .*\\n.*\\n((?:\\|.*\\n)+)`, 'm')
        .exec(page.replaceAll('\r', ''))[1]
        .trim()
        .split('\n')
        .map((line) =>
          line
            .replaceAll('`', '')
            .split(/ *\| */)
            .slice(1, -1),
        );
    expect(tableAfter('From')).toEqual(rows);
    expect(tableAfter('State').map(([state]) => state)).toEqual(states);
  });

  test('allows what it lists, and nothing else', () => {
    const database = new Database(':memory:');
    database.exec('CREATE TABLE submissions (id INTEGER PRIMARY KEY, state, failure_json, stuck_json)');
    const made = states.flatMap((from) =>
      [...new Set(rows.map(([, on]) => on))].flatMap((on) => {
        database.prepare('REPLACE INTO submissions (id, state) VALUES (1, ?)').run(from);
        try {
          move(database, 1, on);
        } catch (error) {
          expect(error.message).toContain(`which is ${from}`);
          return [];
        }
        return [[from, on, database.prepare('SELECT state FROM submissions').pluck().get()]];
      }),
    );
    expect(made.sort()).toEqual(rows.toSorted());
  });

  test('lets every state that Perch follows end, and offers Forget it where it can happen', () => {
    for (const state of states) {
      if (isOpen(state)) expect(Object.values(transitions[state]).some((to) => !isOpen(to))).toBe(true);
      expect(canForget({ state, asOf: 1 })).toBe('forget' in transitions[state]);
    }
  });
});

test('jobs of several clusters keep their own numbers', () => {
  const clusters = condorSubmit.clustersIn('Warning: 2 queues\n12.0 - 12.1\r\n15.0 - 15.0\n15.1 - 15.2\n');
  expect([0, 1, 2, 4, 5].map((proc) => jobIdOf(clusters, proc))).toEqual(['12.0', '12.1', '15.0', '15.2', null]);
  expect([procOf(clusters, 15, 1), procOf(clusters, 13, 0), procOf(clusters, 15, -1)]).toEqual([
    3,
    undefined,
    undefined,
  ]);
  expect(clustersInWords(clusters)).toBe('clusters 12 and 15');
  expect(constraintsFor({ clusters, token: 't' }, [1, 2, 3])).toEqual([
    'ClusterId == 12 && PerchToken == "t" && (ProcId == 1)',
    'ClusterId == 15 && PerchToken == "t" && (ProcId >= 0 && ProcId <= 1)',
  ]);
});

test.each([
  ['PeriodicRelease = true', true],
  ['PeriodicRelease = HoldReasonCode == 3 && time() - EnteredCurrentStatus > 600', true],
  ['PeriodicRelease = HoldReasonCode == 13', false],
  ['PeriodicRelease = NumJobStarts < 500', false],
  ['PeriodicRelease = NumHoldsByReason.JobPolicy < 500', false],
  ['PeriodicRelease = time() - QDate < 86400', false],
  ['PeriodicRelease = true\nPeriodicRemove = NumHolds > 100', false],
  ['PeriodicRelease = true\nJobStatus = 3', false],
  ['OnExitRemove = ExitCode =?= 0', true],
  ['OnExitRemove = ExitCode =?= 0 || NumJobCompletions > 500', false],
])('%s comes back for ever: %s', (rules, expected) => {
  const [ad] = readAds(
    `JobStatus = 1\nQDate = 1800000000\nEnteredCurrentStatus = 1800000100\nNumJobStarts = 5\nNumJobCompletions = 5
NumHolds = 5\nNumHoldsByReason = [ JobPolicy = 5 ]\nLastHoldReasonCode = 3\nExitBySignal = false\nExitCode = 3\n${rules}\n`,
  );
  expect(comesBackForEver(ad)).toBe(expected);
});

describe('a change of summer time', () => {
  const MINUTE = 60_000;
  const changes = [
    ['Europe/Berlin', '2026-10-25T01:00Z'],
    ['Europe/Berlin', '2026-03-29T01:00Z'],
    ['America/St_Johns', '2026-11-01T04:30Z'],
    ['Australia/Lord_Howe', '2026-10-03T15:30Z'],
  ];
  // Minutes from the change, so that many starts and ends fall in the repeated hour.
  const runs = fc.array(fc.tuple(fc.integer({ min: -150, max: 90 }), fc.integer({ min: 0, max: 200 }), fc.boolean()), {
    minLength: 1,
    maxLength: 6,
  });

  test.each(changes)('%s at %s: every start and end has its true time, whenever the log is read', (timeZone, at) => {
    const format = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
    const change = Date.parse(at);
    const since = change - 3 * 60 * MINUTE;
    const clock = { since, zone: Date.parse(`${format.format(since)}Z`) - since };
    fc.assert(
      fc.property(runs, (jobs) => {
        const event = (code, proc, time, ...lines) => ({
          code,
          cluster: 1,
          proc,
          time,
          stamp: format.format(time),
          lines,
        });
        const events = jobs
          .flatMap(([minute, minutes, hasEnded], proc) => {
            const [start, end] = [change + minute * MINUTE, change + (minute + minutes) * MINUTE];
            const ending = `Job terminated of its own accord at ${new Date(end).toISOString()} with exit-code 0.`;
            const last = hasEnded ? [event(5, proc, end, `TimeExecute (s) : ${60 * minutes}`, ending)] : [];
            // The first has no real time of its own, so it must take its zone from its neighbours.
            return [event(40, proc, start), event(1, proc, start), ...last];
          })
          .sort((a, b) => a.time - b.time);

        const later = lastZoneOf(events, events.at(-1).time + 700, clock);
        const finder = new ClockChange(clock);
        finder.add(events);
        for (const [proc, [minute, , hasEnded]] of jobs.entries()) {
          if (!hasEnded) finder.learn(`1.${proc}`, { start: change + minute * MINUTE });
        }
        const zones = finder.zones(later - clock.zone, since);
        const read = events.map(({ stamp }, place) => eventTime(stamp, { since, zone: zones[place] }));
        expect(read).toEqual(events.map(({ time }) => time));
      }),
      { seed: 12, numRuns: 300 },
    );
  });

  test('a log that was copied since is not taken for one', () => {
    const clock = { since: Date.UTC(2026, 5, 1), zone: 0 };
    const events = [{ code: 1, cluster: 1, proc: 0, stamp: '2026-06-01 10:00:00', lines: [] }];
    expect(lastZoneOf(events, Date.UTC(2026, 5, 1, 10, 47), clock)).toBe(0);
    expect(lastZoneOf(events, Date.UTC(2026, 5, 1, 19, 1), clock)).toBe(0);
  });
});
