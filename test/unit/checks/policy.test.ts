import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { policyRules } from '../../../core/checks/policy/index.ts';
import { diagnose, testRule, whole } from '../../support/checks.ts';
import { anyRules, withRules } from '../../support/rules.ts';
import { sharedFolder } from '../../support/testbed.ts';

const holdFailures = 'on_exit_hold = ExitCode =!= 0';
const windows = 'requirements = OpSys == "WINDOWS"';
const inStatus = 'time() - EnteredCurrentStatus';

testRule('endless-retries', {
  valid: [
    'on_exit_remove = ExitCode =?= 0 || NumJobStarts > 500',
    'cron_minute = 0\non_exit_remove = false',
    'max_retries = 3',
  ],
  invalid: [
    {
      text: 'on_exit_remove = !ExitBySignal && ExitCode == 0',
      severity: 'warning',
      fixed: '|| NumJobCompletions >= 5',
    },
    { text: 'on_exit_remove = ExitCode != 0', says: 'exit code 0' },
    { text: 'on_exit_remove = ExitCode =?= 0 || NumRestarts > 3', says: 'fails every time' },
    { text: 'on_exit_remove = (ExitBySignal == TRUE) || (ExitCode != 129)', severity: 'warning', says: '129' },
    { text: 'on_exit_hold = ExitCode =?= 7\nperiodic_release = ExitCode =?= 7', severity: 'warning', says: 'code 7' },
    { text: 'on_exit_remove = !ExitBySignal', severity: 'warning', says: 'crashes' },
    { text: `${holdFailures}\nperiodic_release = true`, line: 2, says: 'held and released' },
    { text: 'periodic_release = NumJobStarts < 5', says: 'NumShadowStarts counts all' },
    { text: `periodic_vacate = ${inStatus} > 3600`, says: 'afresh' },
  ],
});

testRule('release-repeats-failure', {
  valid: [`${holdFailures}\nperiodic_release = HoldReasonCode == 13 && NumHolds < 4`],
  invalid: [{ text: `${holdFailures}\nperiodic_release = NumHolds < 4`, severity: 'warning', says: '4 times' }],
});

testRule('removes-held-jobs', {
  valid: [
    `periodic_remove = JobStatus == 5 && ${inStatus} > 86400`,
    'periodic_remove = JobStatus == 5 && HoldReasonCode == 13',
    'periodic_remove = JobStatus == 5 && NumHolds > 3',
    'periodic_remove = false',
  ],
  invalid: [{ text: 'periodic_remove = JobStatus == 5', severity: 'warning', fixed: '7 * 24 * 3600' }],
});

testRule('misses-crashes', {
  valid: [holdFailures, 'on_exit_hold = ExitCode == 3', `on_exit_hold = ExitBySignal || ExitCode != 0\n${windows}`],
  invalid: [
    {
      text: `on_exit_hold = ExitCode != 0\n${windows}`,
      severity: 'warning',
      fixed: 'ExitBySignal || (ExitCode != 0)',
    },
    { text: 'on_exit_remove = ExitCode == 0 || NumJobStarts > 3', severity: 'info' },
    { text: `on_exit_hold = ExitBySignal || ExitCode > 0\n${windows}`, says: 'negative' },
  ],
});

testRule('failure-unseen', {
  valid: ['log = a.log\nerror = a.err', 'log = a.log\nnotification = error'],
  invalid: [{ text: 'log = a.log', severity: 'info', fixed: 'on_exit_hold = ExitBySignal || ExitCode =!= 0' }],
});

testRule('stops-good-jobs', {
  valid: [
    'on_exit_hold = time() - JobStartDate < 60',
    'on_exit_hold = ExitCode =!= 1',
    'periodic_remove = JobStatus == 5',
  ],
  invalid: [
    { text: 'on_exit_hold = ExitCode == 0' },
    { text: 'on_exit_hold = ExitCode != 0 || ExitCode != 1' },
    { text: 'periodic_hold = ExitCode =!= 0', says: 'before it starts' },
    { text: `success_exit_code = 1\n${holdFailures}`, says: 'exit code 1' },
  ],
});

testRule('retries-never-happen', {
  valid: ['max_retries = 3\nretry_until = 13', 'max_retries = 3\non_exit_hold = ExitCode =?= 2'],
  invalid: [
    { text: `max_retries = 3\n${holdFailures}`, fixed: 'NumJobCompletions > JobMaxRetries' },
    { text: 'max_retries = 3\nretry_until = ExitCode =!= 0', line: 2 },
  ],
});

testRule('requeue-overruled', {
  valid: ['max_retries = 3\non_exit_remove = ExitCode == 2'],
  invalid: [{ text: 'max_retries = 3\non_exit_remove = false' }],
});

testRule('overruled-policy', {
  valid: [
    'on_exit_hold = ExitCode =?= 1\non_exit_remove = ExitCode =!= 129 || NumJobStarts > 5',
    `periodic_remove = JobStatus == 2 && ${inStatus} > 3600\nperiodic_hold = DiskUsage > 1e7 || JobStatus == 2 && ${inStatus} > 7200`,
    `periodic_remove = JobStatus == 5 && ${inStatus} > 86400\nperiodic_release = NumHolds < 3 && ${inStatus} > 600`,
  ],
  invalid: [
    { text: `${holdFailures}\non_exit_remove = ExitCode =!= 129 || NumJobStarts > 5`, line: 2 },
    {
      text: `periodic_remove = JobStatus == 2 && ${inStatus} > 3600\nperiodic_hold = JobStatus == 2 && ${inStatus} > 7200`,
    },
    {
      text: `periodic_remove = JobStatus == 5\nperiodic_release = NumHolds < 3 && ${inStatus} > 600`,
      says: 'never releases',
    },
  ],
});

testRule('impossible-exit', {
  valid: [
    'on_exit_hold = ExitCode == -1073741515',
    'on_exit_hold = ExitCode == 3221225781 || ExitCode == -1073741515',
    'on_exit_hold = ExitCode == -1073741819 || ExitSignal == -1073741819',
    'on_exit_hold = ExitBySignal == false && ExitCode != 0',
  ],
  invalid: [
    { text: 'on_exit_hold = ExitCode == 3221225781', fixed: 'ExitCode == -1073741515' },
    { text: 'on_exit_hold = ExitCode == 3221225477', fixed: 'ExitSignal =?= -1073741819' },
    { text: 'on_exit_hold = ExitStatus != 0', fixed: 'ExitCode != 0' },
    { text: 'on_exit_hold = (ExitBySignal == True) && (ExitCode != 0)', fixed: 'True) || (ExitCode' },
  ],
});

testRule('nothing-to-release', {
  valid: [
    `${holdFailures}\non_exit_hold_subcode = 7\nperiodic_release = HoldReasonCode == 3 && HoldReasonSubCode == 7`,
  ],
  invalid: [
    { text: 'periodic_release = ExitCode == 129', says: 'holds none' },
    { text: 'periodic_release = HoldReasonCode == 1', says: 'condor_release' },
    { text: `${holdFailures}\nperiodic_release = HoldReasonCode == 3 && HoldReasonSubCode == 7`, says: 'subcode 7' },
  ],
});

testRule('wrong-job-status', {
  valid: [`periodic_remove = JobStatus == 1 && ${inStatus} > 86400`],
  invalid: [
    { text: 'periodic_release = JobStatus == 2 && NumHolds < 3', fixed: 'JobStatus == 5' },
    { text: 'periodic_remove = JobStatus == "Held"', fixed: 'JobStatus == 5' },
    { text: 'periodic_remove = JobStatus == 1 && RemoteWallClockTime > 3600', fixed: inStatus },
  ],
});

testRule('holds-counted-twice', {
  valid: ['periodic_release = HoldReasonCode == 13 && NumHolds < 3'],
  invalid: [{ text: 'allowed_execute_duration = 3600\nperiodic_release = NumHolds < 3', fixed: 'NumShadowStarts < 3' }],
});

testRule('releases-submit-hold', {
  valid: ['periodic_release = NumJobStarts < 3', 'hold = true\nperiodic_release = time() - QDate > 3600'],
  invalid: [{ text: 'hold = true\nperiodic_release = NumJobStarts < 3', fixed: 'HoldReasonCode != 15 &&' }],
});

testRule('same-memory-again', {
  valid: ['request_memory = 1GB\nperiodic_release = HoldReasonCode == 13 && NumHolds < 3'],
  invalid: [
    {
      text: 'request_memory = 1GB\nperiodic_release = HoldReasonCode == 34 && NumJobStarts < 4',
      fixed: '2 * MemoryProvisioned, 1024)',
    },
  ],
});

testRule('time-limit-unit', {
  valid: ['allowed_execute_duration = 4 * 3600', 'periodic_hold = NumJobStarts > 10'],
  invalid: [
    { text: 'allowed_execute_duration = 4', severity: 'warning', fixed: '4 * 3600' },
    { text: `periodic_hold = JobStatus == 2 && ${inStatus} > 2`, fixed: `== 2 && ${inStatus} > 2 * 3600` },
    { text: 'allowed_job_duration = 7200000', severity: 'info', fixed: '= 7200\n' },
  ],
});

testRule('wrong-clock', {
  valid: ['periodic_remove = time() - QDate > 86400', 'periodic_hold = time() - JobStartDate > 3600'],
  invalid: [
    { text: `periodic_hold = ${inStatus} > 3600`, severity: 'info', fixed: 'JobStatus == 2 &&' },
    {
      text: 'periodic_hold = time() - JobStartDate > 3600\nperiodic_release = NumHolds < 6',
      fixed: 'JobCurrentStartDate',
    },
  ],
});

testRule('site-rules-stay', {
  valid: ['periodic_hold = false\nperiodic_release = false\nperiodic_remove = false'],
  invalid: [{ text: 'periodic_hold = false', says: 'SYSTEM_PERIODIC_HOLD' }],
});

testRule('label-without-hold', {
  valid: [`${holdFailures}\non_exit_hold_reason = "It failed"`],
  invalid: [{ text: 'on_exit_hold_reason = "It failed"', fixed: 'on_exit_hold = ' }],
});

const names = new Set(policyRules.map(({ id }) => id));
const found = async (text, options) => (await diagnose(text, options)).filter(({ rule }) => names.has(rule));

test('the policies that Perch writes draw no message', async () => {
  const check = async (rules) => {
    expect(await found(withRules(whole('request_memory = 1 GB'), rules), { platform: 'win32' })).toEqual([]);
  };
  await fc.assert(fc.asyncProperty(anyRules, check), { seed: 5, numRuns: 150 });
});

const mistakes = sharedFolder('mistakes');
test.skipIf(!mistakes).each([
  ['18-release-repeats-a-failure.sub', 'release-repeats-failure'],
  ['19-failed-job-looks-completed.sub', 'failure-unseen'],
])('the public sample %s is reported', async (name, rule) => {
  expect(await found(readFileSync(join(mistakes, name), 'utf8'))).toMatchObject([{ rule }]);
});
