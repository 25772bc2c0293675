import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readFailureRules, unreadCommands } from '../../../core/forms/failure/failure.ts';
import { readRequest, setRequest } from '../../../core/forms/machines/resources.ts';
import { describeFailure } from '../../../core/analysis/review.ts';
import { readAds } from '../../../core/classad/read-ads.ts';
import { leavesHoldByItself } from '../../../core/policy/decide.ts';
import { ACCESS_VIOLATION, simulate } from '../../../core/policy/simulate.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { applyEdits } from '../../../core/text.ts';
import { diagnose } from '../../support/checks.ts';
import { anyRules, firstAd, retry, sampleCodes, withRules } from '../../support/rules.ts';

const file = (lines = '') => `executable = solve\nrequest_memory = 1 GB\n${lines}${lines && '\n'}queue\n`;
const read = (text) => readFailureRules(parseDocument(text));
const unread = (text) => unreadCommands(parseDocument(text));
const giveUp = { when: 'failure', action: 'give-up' };
const restart = { when: 'eviction', action: 'restart' };

describe('any list of rules', () => {
  test('reads back the same, whatever rules were there before, and leaves nothing behind', () => {
    const check = (earlier, rules) => {
      const text = withRules(withRules(file(), earlier), rules);
      expect(read(text)).toEqual(rules);
      expect(unread(text)).toEqual([]);
      expect(withRules(text, rules)).toBe(text);
      expect(withRules(text, []).replace(/^\w+_transfer_.*\n/gm, '')).toBe(file());
    };
    fc.assert(fc.property(anyRules, anyRules, check), { seed: 5, numRuns: 200 });
  }, 60_000);

  test("keeps the file's own conditions", () => {
    const own = [
      'periodic_hold = DiskUsage > 5 * RequestDisk',
      'periodic_hold_reason = "Too much disk"',
      'periodic_release = HoldReasonCode == 13 && NumJobStarts < 3',
      'periodic_remove = JobStatus == 5 && time() - EnteredCurrentStatus > $(days) * 86400',
    ];
    const check = (earlier, rules) => {
      const text = withRules(withRules(file(own.join('\n')), earlier), rules);
      expect(read(text)).toEqual(rules);
      expect(unread(text)).toEqual(own.map((line) => line.split(' ')[0]));
      expect(withRules(text, []).split('\n')).toEqual(expect.arrayContaining(own));
    };
    fc.assert(fc.property(anyRules, anyRules, check), { seed: 6, numRuns: 60 });
  }, 60_000);

  test('draws no warning', async () => {
    for (const rules of fc.sample(anyRules, { seed: 8, numRuns: 60 })) {
      const text = withRules(file(), rules);
      const warnings = (await diagnose(text)).filter(({ severity }) => severity !== 'info');
      expect(
        warnings.map(({ message }) => message),
        text,
      ).toEqual([]);
    }
  });

  test('is bounded, and does what it says', () => {
    for (const rules of fc.sample(anyRules, { seed: 7, numRuns: 60 })) {
      const ad = firstAd(withRules(file(), rules));
      const ruleFor = (when) => rules.find((rule) => rule.when === when);
      const expected = ({ action, times = 0, pauseSeconds, afterwards = action }) => ({
        runs: times + 1,
        end: afterwards === 'hold' ? 'held' : 'completed',
        ...(times && { waits: expect.arrayContaining([pauseSeconds]) }),
      });
      expect(simulate(ad, { kind: 'exit', code: 0 })).toMatchObject({ runs: 1, end: 'completed' });
      for (const code of [...sampleCodes, 77]) {
        const rule = rules.find((each) => each.codes?.includes(code)) ?? ruleFor('failure');
        expect(simulate(ad, { kind: 'exit', code })).toMatchObject(expected(rule));
      }
      const crash = simulate(ad, { kind: 'signal', signal: ACCESS_VIOLATION });
      expect(crash).toMatchObject(expected(ruleFor('crash') ?? ruleFor('failure')));
      const end = { hold: 'held', remove: 'removed' }[ruleFor('time')?.action] ?? 'running';
      expect(simulate(ad, { kind: 'endless' })).toMatchObject({ runs: 1, end });
      const memoryMb = Array.from({ length: (ruleFor('memory')?.doublings ?? 0) + 1 }, (_, run) => 1024 * 2 ** run);
      expect(simulate(ad, { kind: 'memory' })).toMatchObject({ end: 'held', memoryMb });
      expect(simulate(ad, { kind: 'held', code: 12 })).toMatchObject({ runs: 1, end: 'held' });
    }
  }, 60_000);
});

describe('hand-written files', () => {
  const exit = (code, rest) => ({ when: 'exit', codes: [code].flat(), ...rest });
  const failure = (rest) => ({ when: 'failure', ...rest });
  const missesCrashes = { when: 'crash', action: 'give-up' };
  test.each([
    ['on_exit_remove = (ExitBySignal == TRUE) || (ExitCode != 129)', [exit(129, retry(undefined)), giveUp]],
    ['on_exit_remove = (ExitBySignal == False) && (ExitCode == 0)', [failure(retry(undefined))]],
    ['on_exit_remove = ExitCode =?= 0 || NumJobStarts >= 3', [failure(retry(2))]],
    ['max_retries = 3\nretry_until = 2', [exit(2, { action: 'give-up' }), failure(retry(3))]],
    ['success_exit_code = 0', [failure(retry(2))]],
    ['on_exit_hold = ExitCode != 0', [missesCrashes, failure({ action: 'hold' })]],
    ['on_exit_hold = (ExitBySignal == True) || (ExitCode != 0)', [failure({ action: 'hold' })]],
    ['on_exit_hold = ExitCode =?= 1 || 2 =?= MY.ExitCode', [exit([1, 2], { action: 'hold' }), giveUp]],
    [
      `on_exit_hold = ExitCode =?= 129\non_exit_hold_subcode = 129
       periodic_release = HoldReasonSubCode == 129 && NumJobCompletions <= 5 && CurrentTime - EnteredCurrentStatus > 2*60`,
      [exit(129, retry(5, 120, 'hold')), giveUp],
    ],
    ['allowed_execute_duration = 3600', [giveUp, { when: 'time', seconds: 3600, action: 'hold' }]],
    [
      'periodic_remove = (JobStatus == 2) && ((CurrentTime - JobCurrentStartDate) > (4 * 60 * 60))',
      [giveUp, { when: 'time', seconds: 14400, action: 'remove' }],
    ],
  ])('%s', (lines, rules) => {
    expect(read(file(lines))).toEqual([...rules, restart]);
    expect(withRules(file(lines), [...rules, restart])).toBe(file(lines));
  });

  test.each([
    'on_exit_remove = RemoteWallClockTime > 60',
    'on_exit_remove = false',
    'on_exit_hold = ExitCode > 100',
    'on_exit_hold = ExitSignal =?= 11',
    'on_exit_hold = ExitCode ==',
    'max_retries = $(tries)',
    'success_exit_code = 3',
  ])('%s stays as written', (line) => {
    expect(read(file(line))).toEqual([restart]);
    expect(unread(file(line))).toEqual([line.split(' ')[0]]);
    expect(withRules(file(line), [{ when: 'time', seconds: 60, action: 'hold' }])).toContain(`\n${line}\n`);
    expect(() => withRules(file(line), [{ when: 'crash', action: 'hold' }])).toThrow('its own conditions');
  });

  test('an endless retry gets a limit when its neighbours are rewritten', () => {
    const text = file('on_exit_remove = ExitCode =!= 129');
    const changed = withRules(text, [...read(text), exit(1, { action: 'hold' })]);
    expect(read(changed)).toContainEqual(exit(129, retry(5)));
  });
});

test('the Memory field shows and sets the amount that the memory rule starts from', () => {
  const rules = [giveUp, { when: 'memory', doublings: 2 }, restart];
  const doc = parseDocument(withRules(file(), rules));
  expect(readRequest(doc, 'request_memory')).toEqual({ text: '1', unit: 'GB', isExpression: false });
  const changed = applyEdits(doc.text, setRequest(doc, 'request_memory', '1,5'));
  expect(read(changed)).toEqual(rules);
  expect(withRules(changed, [])).toContain('request_memory = 1.5 GB\n');
  expect(() => setRequest(doc, 'request_memory', '')).toThrow('Type an amount');
  expect(() => withRules('queue', rules)).toThrow('First give Memory an amount');
});

test.for([
  [{ action: 'hold' }, giveUp],
  [retry(2, 60, 'hold'), { when: 'failure', ...retry(1) }],
  [{ action: 'succeed' }, { when: 'failure', action: 'hold' }],
  [{ action: 'give-up' }, { when: 'failure', ...retry(3) }],
])('a long range of exit codes is written by its ends, and reads back: %j', async ([response, failure]) => {
  const codes = [-1073741515, ...Array.from({ length: 255 }, (_, place) => place + 1)];
  const rules = [{ when: 'exit', codes, ...response }, failure, restart];
  const text = withRules(file(), rules);
  expect(text).toContain('&& ExitCode <= 255');
  expect(read(text)).toEqual(rules);
  expect(unread(text)).toEqual([]);
  expect((await diagnose(text)).filter(({ severity }) => severity !== 'info')).toEqual([]);
  const runs = (code) => simulate(firstAd(text), { kind: 'exit', code }).runs - 1;
  const [inside, outside] = [response.times ?? 0, failure.times ?? 0];
  expect([-1, 0, 1, 128, 255, 256].map(runs)).toEqual([outside, 0, inside, inside, inside, outside]);
});

test('a job that takes checkpoints is not said to start again', () => {
  const text = file('when_to_transfer_output = ON_EXIT\ncheckpoint_exit_code = 85');
  expect(read(text)).toEqual([giveUp]);
  expect(unread(text)).toEqual(['checkpoint_exit_code']);
});

test('an exit code can have one rule, and success none', () => {
  expect(() => withRules(file(), [{ when: 'exit', codes: [0], action: 'hold' }])).toThrow('success');
  expect(() => withRules(file(), [{ when: 'exit', codes: [4, 4], action: 'hold' }])).toThrow('twice');
});

test('the review says the rules', () => {
  const text = withRules(file(), [
    { when: 'exit', codes: [129], ...retry(5, 120) },
    { when: 'exit', codes: [1, 2], action: 'hold' },
    { when: 'time', seconds: 14400, action: 'hold' },
  ]);
  expect(describeFailure(parseDocument(text)).slice(0, 4)).toEqual([
    'If a job ends with exit code 1 or 2, it is held for you.',
    'If a job ends with exit code 129, it goes back to the queue, at most 5 times, 2 min apart.',
    'If a job fails in any other way, it is not tried again.',
    'If a job runs for over 4 h, it is held for you.',
  ]);
});

test.each([
  ['HoldReasonCode = 3; PeriodicRelease = time() - EnteredCurrentStatus > 3600', true],
  ['HoldReasonCode = 3; NumJobCompletions = 6; PeriodicRelease = NumJobCompletions <= 5', false],
  ['HoldReasonCode = 1; PeriodicRelease = true', false],
  ['HoldReasonCode = 3; PeriodicRelease = time() > 2000; PeriodicRemove = time() > 1500', false],
  ['HoldReasonCode = 13', false],
  ['LastHoldReasonCode = 3', true],
])('a job held with %s leaves the hold by itself: %s', (lines, expected) => {
  const [ad] = readAds(`EnteredCurrentStatus = 1000\n${lines.replaceAll('; ', '\n')}\n`);
  expect(leavesHoldByItself(ad)).toBe(expected);
});
