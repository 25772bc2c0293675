import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { eventTime, zoneOf } from '../../../core/study/log/event-time.ts';
import { completeLength, parseEvents } from '../../../core/study/log/events.ts';
import { applyEvent, notStarted } from '../../../core/study/log/progress.ts';

// From HTCondor 23.9.6. Job 0 is retried, 1 has on_exit_hold, 2 lacks an output, and 3 fails twice; 0 to 2 are then removed.
const recorded = readFileSync(new URL('recorded.txt', import.meta.url), 'utf8');
const clock = { since: Date.UTC(2026, 11, 25, 20, 49, 55), zone: 0 };

const fold = (events, success = 0) =>
  events.reduce((job, event) => applyEvent(job, event, clock, [success]), notStarted);
const beforeRemoval = (proc) => parseEvents(recorded).filter((event) => event.proc === proc && event.code !== 9);
const entry = (code, ...lines) => `${code} (012.010.000) 2026-12-25 21:00:00 ${lines.join('\n\t')}\n...\n`;
const after = (...entries) => fold(parseEvents(entries.join('')));
const started = entry(
  '001',
  'Job executing on host: <10.0.0.7:9618?addrs=10.0.0.7-9618&alias=ws-02.example.test&noUDP>',
);

describe('reading', () => {
  test('gives the same events wherever the reads are cut, with either line end', () => {
    const text = recorded.replaceAll('nope', 'résumé');
    const cuts = fc.array(fc.nat(text.length), { maxLength: 30 });
    const property = fc.property(cuts, fc.constantFrom('\n', '\r\n'), (sizes, lineEnd) => {
      const bytes = Buffer.from(text.replaceAll('\n', lineEnd));
      let offset = 0;
      const events = [...sizes.sort((a, b) => a - b), bytes.length].flatMap((size) => {
        const fresh = bytes.subarray(offset, size);
        const length = completeLength(fresh);
        offset += length;
        return parseEvents(fresh.toString('utf8', 0, length));
      });
      expect(events).toEqual(parseEvents(text));
      expect(offset).toBe(bytes.length);
    });
    fc.assert(property, { seed: 1 });
  });

  test.each(['', '\n', '...', 'a...\n', '\t...\n', '..\r\n'])('finds no whole event in %j', (text) => {
    expect(completeLength(Buffer.from(text))).toBe(0);
  });

  test('drops an event that was cut short, and reads one about a cluster', () => {
    const text = `005 (012.000.000) 2026-12-25 21:00:00 Job term\n035 (012.-01.000) 12/25 21:00:00 Cluster submitted\n...\n`;
    expect(parseEvents(text)).toEqual([
      { code: 35, cluster: 12, proc: -1, stamp: '12/25 21:00:00', lines: ['Cluster submitted'] },
    ]);
  });
});

describe('states', () => {
  test('an exit that will be retried waits again', () => {
    expect(fold(beforeRemoval(0))).toMatchObject({ state: 'idle', exitCode: 3, attempts: 1 });
  });

  test('on_exit_hold holds, with its reason', () => {
    expect(fold(beforeRemoval(1))).toMatchObject({
      state: 'held',
      holdCode: 3,
      holdReason: "The job attribute OnExitHold expression 'ExitCode =?= 3' evaluated to TRUE",
    });
  });

  test('a missing output holds with the codes of the hold, not of the error before it', () => {
    expect(fold(beforeRemoval(2))).toMatchObject({ state: 'held', holdCode: 12, holdSubcode: 2, diskKb: 9 });
  });

  test('the last attempt decides', () => {
    expect(fold(beforeRemoval(3))).toEqual({
      ...notStarted,
      state: 'failed',
      comebacks: 1,
      returnedBytes: 0,
      exitCode: 2,
      attempts: 2,
      earlierAttempts: [expect.objectContaining({ exitCode: 2, endedAt: Date.UTC(2026, 11, 25, 20, 49, 57) })],
      requestedMemoryMb: 32,
      machine: 'node-01.example.test',
      startedAt: Date.UTC(2026, 11, 25, 20, 49, 59),
      endedAt: Date.UTC(2026, 11, 25, 20, 49, 59),
      memoryMb: 5,
      diskKb: 16,
    });
    expect(fold(beforeRemoval(3), 2).state).toBe('succeeded');
  });

  test('a removed job stays removed', () => {
    expect(after(started, entry('009', 'Job was aborted.'), entry('004', 'Job was evicted.')).state).toBe('removed');
  });

  test('a hold outlasts the eviction that it causes, until it is released', () => {
    const held = [
      started,
      entry('012', 'Job was held.', 'via condor_hold', 'Code 1 Subcode 0'),
      entry('004', 'Evicted'),
    ];
    expect(after(...held).state).toBe('held');
    expect(after(...held, entry('013', 'Job was released.'))).toMatchObject({ state: 'idle', holdReason: null });
  });

  test('a Windows crash is a failure with a negative signal', () => {
    const crash = entry('005', 'Job terminated.', '(0) Abnormal termination (signal -1073741819)');
    expect(after(started, crash)).toMatchObject({ state: 'failed', signal: -1073741819, exitCode: null });
  });

  test('a request is not taken for usage', () => {
    expect(after(started, entry('004', 'Evicted', 'Memory (MB)    :          32       128')).memoryMb).toBeNull();
  });

  test('an unknown event changes nothing, and an old log names the machine by its address', () => {
    expect(after(started, entry('099', 'New'))).toMatchObject({ state: 'running', machine: 'ws-02.example.test' });
    expect(after(entry('001', 'Job executing on host: <10.0.0.7:9618>')).machine).toBe('10.0.0.7');
  });
});

describe('times', () => {
  test.each([
    ['2026-12-25 22:00:00', '2026-12-25T21:00:00.000Z'],
    ['2026-12-25 22:00:00.250', '2026-12-25T21:00:00.250Z'],
    ['2026-12-25 22:00:00Z', '2026-12-25T22:00:00.000Z'],
    ['12/25 22:00:00', '2026-12-25T21:00:00.000Z'],
    ['01/03 22:00:00', '2027-01-03T21:00:00.000Z'],
  ])('%s, an hour east of Greenwich', (stamp, expected) => {
    expect(new Date(eventTime(stamp, { ...clock, zone: 3_600_000 })).toISOString()).toBe(expected);
  });

  test('the zone comes from the submit event, whatever the clocks disagree by', () => {
    expect(zoneOf('2026-12-26 02:21:10', clock.since)).toBe(5.5 * 3_600_000);
    expect(zoneOf('12/25 14:48:00', clock.since)).toBe(-6 * 3_600_000);
    expect(zoneOf('2026-12-25 20:49:54', clock.since)).toBe(0);
  });
});
