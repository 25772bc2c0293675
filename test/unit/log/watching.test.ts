import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  applyEvent,
  attemptEndInWords,
  attemptsOf,
  evictionsOf,
  notStarted,
} from '../../../core/study/log/progress.ts';
import { parseEvents } from '../../../core/study/log/events.ts';
import { exitInWords } from '../../../core/study/log/exit-words.ts';
import { usageChart } from '../../../core/study/log/usage-chart.ts';
import { localTail, TAIL_BYTES, tailOf } from '../../../electron/engine/watch/tail.ts';

const clock = { since: Date.UTC(2026, 11, 25), zone: 0 };
const kinds = {
  start: ['001', 'Job executing on host: <10.0.0.7:9618?alias=ws-02.example.test>'],
  evict: ['004', 'Job was evicted.'],
  retry: ['004', 'Job was evicted.\n\t(0) Job terminated and was requeued\n\t(1) Normal termination (return value 3)'],
  hold: ['012', 'Job was held.\n\tvia condor_hold\n\tCode 1 Subcode 0'],
};

/** The job after a story such as "start 0, evict 5", whose numbers are minutes. */
function after(story) {
  const entries = story.split(', ').map((step) => {
    const [kind, minute] = step.split(' ');
    const [code, text] = kinds[kind];
    return `${code} (012.000.000) 2026-12-25 21:${minute.padStart(2, '0')}:00 ${text}\n...\n`;
  });
  return parseEvents(entries.join('')).reduce((job, event) => applyEvent(job, event, clock, [0]), notStarted);
}

describe('attempts', () => {
  test.each([
    ['start 0, evict 5, start 9, evict 11', ['Evicted', 'Evicted'], 7],
    ['start 0, start 4', ['Running', 'Contact was lost'], 4],
    ['start 0, retry 5, start 6', ['Running', 'Exit code 3'], 0],
    ['start 0, evict 5, hold 5', ['Held'], 0],
    ['start 0, hold 5, evict 5', ['Held'], 0],
    ['start 0, evict 5, hold 30', ['Evicted'], 5],
  ])('%s', (story, ends, minutesLost) => {
    expect(attemptsOf(after(story)).map(attemptEndInWords)).toEqual(ends);
    expect(evictionsOf(after(story)).seconds).toBe(minutesLost * 60);
  });

  test('those that are no longer listed still count', () => {
    const job = after(Array.from({ length: 30 }, (_, at) => `start ${2 * at}, evict ${2 * at + 1}`).join(', '));
    expect(attemptsOf(job).map(({ number }) => number)).toEqual(Array.from({ length: 21 }, (_, back) => 30 - back));
    expect(evictionsOf(job)).toEqual({ count: 30, seconds: 1800 });
  });
});

test.each([
  [-1073741515, null, 'A DLL is missing (0xC0000135)'],
  [3221225781, null, 'A DLL is missing (0xC0000135)'],
  [null, -1073741819, 'Crashed: access violation (0xC0000005)'],
  [-1073740000, null, 'Exit code 0xC0000720'],
  [-1, null, 'Exit code -1'],
  [null, 9, 'Killed (signal 9)'],
])('exit code %s, signal %s', (exitCode, signal, title) => {
  expect(exitInWords({ exitCode, signal }).title).toBe(title);
});

describe('the end of a file', () => {
  test.each([
    ['CRLF and a BOM', Buffer.from('\ufeffrésidu\r\n2\r\n')],
    ['UTF-16', Buffer.from('\ufeffrésidu\r\n2\r\n', 'utf16le')],
    ['colours and a redrawn line', Buffer.from('\x1b[31mrésidu\x1b[0m\n1\r2\n')],
  ])('reads as plain text with %s', (_name, bytes) => {
    expect(tailOf(bytes, false)).toMatchObject({ text: 'résidu\n2\n', isCut: false });
  });

  test('starts at a whole line', () => {
    const { text, isCut } = tailOf(Buffer.from('residual\n'.repeat(9000)).subarray(-TAIL_BYTES), false);
    expect([text.slice(0, 9), isCut]).toEqual(['residual\n', true]);
  });

  test('is not shown unless it is text', () => {
    const bytes = Buffer.from([1, 0, 2]);
    expect(tailOf(bytes, false, bytes)).toEqual({ absent: 'This file is not text.' });
  });

  test('is UTF-16 by the mark at its start, and never by its look', async () => {
    const path = join(mkdtempSync(join(tmpdir(), 'perch-')), 'out.txt');
    const lines = 'résidu\r\n'.repeat(9000);
    writeFileSync(path, Buffer.from(`\ufeff${lines}`, 'utf16le'));
    expect(await localTail(path)).toMatchObject({ text: expect.stringMatching(/^(résidu\n)+$/), isCut: true });
    expect(tailOf(Buffer.from(lines, 'utf16le').subarray(-TAIL_BYTES), true).absent).toMatch(/once the job has ended/);
  });
});

describe('the chart', () => {
  test('counts every job of a large sweep in few dots, and keeps the one that failed', () => {
    const runs = Array.from({ length: 20_001 }, (_, proc) => {
      const state = proc === 77 ? 'failed' : 'succeeded';
      return { proc, state, seconds: proc, memoryMb: proc % 500, requestedMemoryMb: 512 };
    });
    const { dots, seconds, requestedMemoryMb } = usageChart(runs);
    expect(dots.length).toBeLessThan(2000);
    expect(dots.reduce((sum, { jobs }) => sum + jobs, 0)).toBe(runs.length);
    expect(dots.filter(({ state }) => state === 'failed')).toMatchObject([{ proc: 77, jobs: 1 }]);
    expect([seconds, requestedMemoryMb]).toEqual([{ least: 0, median: 10_000, most: 20_000 }, 512]);
  });
});
