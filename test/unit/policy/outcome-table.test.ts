import { expect, test } from 'vitest';
import { parseExpression } from '../../../core/classad/parse.ts';
import { readCase } from '../../../core/policy/cases.ts';
import { outcomeTable } from '../../../core/policy/outcome-table.ts';
import { ACCESS_VIOLATION, simulate } from '../../../core/policy/simulate.ts';
import { whole } from '../../support/checks.ts';
import { firstAd } from '../../support/rules.ts';

const table = (lines, ...rest) =>
  outcomeTable(firstAd(whole(lines)), ...rest).map(({ when, end, story }) => `${when}: ${end}. ${story}`);
const play = (lines, played, options) => simulate(firstAd(whole(lines)), played, options);
const fails = { kind: 'exit', code: 1 };

test('the table has every case, and those that the user adds', () => {
  const policy = `on_exit_hold = ExitCode =?= 129 || member(ExitCode, {1, 2}) =?= true
periodic_release = ExitCode =?= 129 && NumJobCompletions <= 5 && time() - EnteredCurrentStatus > 120 && HoldReasonCode == 3
allowed_execute_duration = 4 * 3600`;
  expect(table(policy, [readCase('0xC0000135')])).toEqual([
    'It succeeds: done. It leaves the queue.',
    'Exit code 1 or 2: held. It waits for you.',
    'Exit code 129: held. It runs 6 times, 2 min apart, then waits for you.',
    'Any other exit code: failed. It leaves the queue marked Completed.',
    'It crashes: failed. It leaves the queue marked Completed.',
    'The machine is taken back: restarts. It goes back to the queue each time.',
    'It runs over 4 h: held. It waits for you.',
    'Exit code 0xC0000135: failed. It leaves the queue marked Completed.',
  ]);
});

test('a job that keeps its restart files continues', () => {
  const evicted =
    'The machine is taken back: continues. It goes back to the queue each time, and keeps its restart files.';
  expect(table('should_transfer_files = YES\nwhen_to_transfer_output = ON_EXIT_OR_EVICT')).toContain(evicted);
  expect(table('checkpoint_exit_code = 1').slice(1, 5)).toEqual([
    'Exit code 1: continues. Its restart files are saved, and it runs on.',
    'Any other exit code: failed. It leaves the queue marked Completed.',
    'It crashes: failed. It leaves the queue marked Completed.',
    evicted,
  ]);
});

test.each([
  ['max_retries = 2', fails, { runs: 3, end: 'completed' }],
  ['retry_until = ExitCode =?= 13', { kind: 'exit', code: 13 }, { runs: 1, end: 'completed' }],
  ['max_retries = 1000', fails, { runs: 1001, end: 'completed' }],
  ['max_retries = 2\non_exit_hold = true', fails, { runs: 1, decidedBy: 'on_exit_hold' }],
  ['on_exit_hold = true\nperiodic_remove = ExitCode == 1', fails, { end: 'removed' }],
  ['periodic_hold = ExitCode == 1\nperiodic_remove = JobStatus == 2 && ExitCode == 1', fails, { end: 'held' }],
  ['on_exit_remove = ExitCode == 0', fails, { runs: Infinity, end: 'looping' }],
  ['on_exit_remove = ExitCode == 0', { kind: 'signal', signal: ACCESS_VIOLATION }, { runs: 1, end: 'completed' }],
  ['periodic_hold = NumJobStarts > 3', { kind: 'eviction' }, { runs: 4, end: 'held' }],
  ['allowed_job_duration = 600\nallowed_execute_duration = 600', { kind: 'endless' }, { hold: { code: 46 } }],
])("in HTCondor's order, %j in the case %j gives %j", (lines, played, outcome) => {
  expect(play(lines, played)).toMatchObject(outcome);
});

test('a memory request that doubles is followed from run to run', () => {
  const policy = `request_memory = ifThenElse(LastHoldReasonSubCode =?= 102, 2 * MemoryProvisioned, 128)
periodic_hold = JobStatus == 2 && MemoryUsage > MemoryProvisioned
periodic_hold_subcode = 102
periodic_release = HoldReasonSubCode =?= 102 && NumJobStarts < 4`;
  expect(play(policy, { kind: 'memory', needsMb: 400 })).toMatchObject({ end: 'completed', memoryMb: [128, 256, 512] });
});

test("a site's rule acts whatever the job's own says, and after it", () => {
  const when = parseExpression('JobStatus == 2 && time() - EnteredCurrentStatus > 3600').expr;
  const options = { siteRules: [{ name: 'SYSTEM_PERIODIC_HOLD', action: 'hold', when }] };
  expect(table('periodic_hold = false', [], options)).toContain('It runs over 1 h: held. It waits for you.');
  expect(play('periodic_hold = false', { kind: 'endless' }, options).hold.code).toBe(26);
  expect(play('periodic_hold = time() - ShadowBday > 3600', { kind: 'endless' }, options).hold.code).toBe(3);
});

test.each([
  [' Exit code 3 ', { kind: 'exit', code: 3 }],
  ['3221225781', { kind: 'exit', code: -1073741515 }],
  ['C0000005', { kind: 'signal', signal: ACCESS_VIOLATION }],
  ['signal 9', { kind: 'signal', signal: 9 }],
  ['', undefined],
  ['1.5', undefined],
  ['99999999999', undefined],
])('the typed case %j reads as %j', (typed, played) => expect(readCase(typed)).toEqual(played));
