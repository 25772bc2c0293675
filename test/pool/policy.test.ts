// Each policy runs on the pool, and its jobs must end as the what-happens table says. They all run at once.
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { setAvoid } from '../../core/forms/machines/insist.ts';
import { outcomeTable } from '../../core/policy/outcome-table.ts';
import { simulate } from '../../core/policy/simulate.ts';
import { parseDocument } from '../../core/submit/document.ts';
import { applyEdits } from '../../core/text.ts';
import { localConnection, testEngine } from '../support/engine.ts';
import { firstAd, retry, withRules } from '../support/rules.ts';
import { noPool, poolCommand } from '../support/testbed.ts';
import { job, jobsOf } from './submissions/support.ts';

const anywhere = 'requirements = OpSys =!= undefined && Arch =!= undefined';
const states = { done: 'succeeded', failed: 'failed', held: 'held', removed: 'removed' };
const exit = (code) => ({ kind: 'exit', code });
const crash = { kind: 'signal', signal: 9 };
const endAs = 'case $1 in signal) kill -9 $$;; endless) sleep 200;; *) exit $1;; esac';

describe.skipIf(noPool).concurrent('on the pool', () => {
  let engine;
  const clusters = [];
  beforeAll(async () => (engine = await testEngine()));
  afterAll(async () => {
    await engine.close();
    poolCommand('ssh', `condor_rm ${clusters.join(' ')} || true`);
  });

  /** Submits as `perch submit --wait` does, so a wait that ends at a pause fails these tests too. */
  async function play(files, write, meanwhile?) {
    const request = files.request(localConnection, { force: true });
    const text = write(request.text);
    const sent = await engine.calls.submit({ ...request, text });
    expect(sent.failure).toBeNull();
    clusters.push(sent.cluster);
    await meanwhile?.(sent);
    await engine.submissions.wait(sent.id);
    return { ad: firstAd(text), jobs: await jobsOf(engine, sent) };
  }

  function expectAsInTable(ad, played, ended) {
    const row = outcomeTable(ad, [played]).at(-1);
    expect(ended, `${row.when}: ${row.story}`).toMatchObject({
      state: states[row.end],
      attempts: simulate(ad, played).runs,
      ...(row.holdReason && row.end === 'held' && { holdReason: row.holdReason }),
    });
  }

  const fates = (jobs) => jobs.map(({ state, attempts }) => `${state} ${attempts}`);
  const eventsOf = (files, code) => files.read('job.log').match(new RegExp(`^${code} .*`, 'gm'));

  test.for([
    {
      name: 'rules for exit codes',
      rules: [
        { when: 'exit', codes: [1, 2], action: 'hold' },
        { when: 'exit', codes: [3], action: 'succeed' },
        { when: 'exit', codes: [4], ...retry(1, 2, 'hold') },
        { when: 'exit', codes: [5], ...retry(2) },
      ],
      cases: [exit(0), exit(2), exit(3), exit(4), exit(5), exit(6), crash],
      expected: ['succeeded 1', 'held 1', 'succeeded 1', 'held 2', 'failed 3', 'failed 1', 'failed 1'],
    },
    {
      name: 'a rule for a range of exit codes',
      rules: [
        { when: 'exit', codes: Array.from({ length: 100 }, (_, place) => place + 1), ...retry(1) },
        { when: 'failure', action: 'hold' },
      ],
      cases: [exit(0), exit(1), exit(100), exit(101), crash],
      expected: ['succeeded 1', 'failed 2', 'failed 2', 'held 1', 'held 1'],
    },
    {
      name: 'a rule for any failure',
      rules: [{ when: 'failure', ...retry(1, 0, 'hold') }],
      cases: [exit(1), crash],
      expected: ['held 2', 'held 2'],
    },
    {
      name: 'a time limit that holds',
      rules: [{ when: 'time', seconds: 8, action: 'hold' }],
      cases: [{ kind: 'endless' }],
      expected: ['held 1'],
    },
    {
      name: 'a time limit that removes',
      rules: [{ when: 'time', seconds: 8, action: 'remove' }],
      cases: [{ kind: 'endless' }],
      expected: ['removed 1'],
    },
    {
      name: 'a hand-written hold that misses crashes',
      lines: 'on_exit_hold = ExitCode != 0\nperiodic_release = NumJobCompletions < 2',
      cases: [exit(1), crash],
      expected: ['held 2', 'failed 1'],
    },
    {
      name: 'hand-written retries',
      lines: 'max_retries = 1\nretry_until = 2\nsuccess_exit_code = 7',
      cases: [exit(0), exit(2), exit(7)],
      expected: ['failed 2', 'failed 1', 'succeeded 1'],
    },
  ])('$name', async ({ rules, lines = '', cases, expected }) => {
    const endings = cases.map(({ kind, code }) => code ?? kind);
    const files = job(endAs, `${anywhere}\n${lines}\narguments = $(ending)\nqueue ending in (${endings})`);
    const { ad, jobs } = await play(files, (text) => (rules ? withRules(text, rules) : text));
    expect(fates(jobs)).toEqual(expected);
    cases.forEach((played, proc) => expectAsInTable(ad, played, jobs[proc]));
  });

  test('of twenty jobs in their own folders, only those that exit with 129 run again, after the pause', async () => {
    const codes = Array.from({ length: 20 }, (_, proc) => (proc % 7 === 0 ? 129 : proc % 6 === 0 ? 1 : 0));
    const files = job(
      'date +%s > ran.txt; exit $(cat code.txt)',
      `${anywhere}\ninitialdir = case-$(Process)\ntransfer_input_files = code.txt\nlog = ../job.log\nqueue 20`,
      Object.fromEntries(codes.map((code, proc) => [`case-${proc}/code.txt`, String(code)])),
    );
    const { ad, jobs } = await play(files, (text) => withRules(text, [{ when: 'exit', codes: [129], ...retry(2, 6) }]));
    expect(fates(jobs)).toEqual(codes.map((code) => ({ 0: 'succeeded 1', 1: 'failed 1', 129: 'failed 3' })[code]));
    codes.forEach((code, proc) => {
      expectAsInTable(ad, exit(code), jobs[proc]);
      expect(files.list(`case-${proc}`)).toEqual(['code.txt', 'ran.txt']);
    });
    const starts = eventsOf(files, '001 \\(\\d+\\.007\\.000\\)').map((line) =>
      Date.parse(/\S+ \d\d:\S+/.exec(line)[0]),
    );
    expect(Math.min(starts[1] - starts[0], starts[2] - starts[1])).toBeGreaterThanOrEqual(6000);
    expect(files.read('job.log')).toContain('By your rule: it ended with exit code 129, and runs again in 6 s');
  });

  // Alone: offered another job's claim, which this pool then refuses, it would record that machine as its last.
  test('a crash is retried on another machine', { concurrent: false }, async () => {
    const files = job(endAs, `${anywhere}\narguments = signal\nlog = job.log\nqueue`);
    const { ad, jobs } = await play(files, (text) => {
      const retrying = withRules(text, [{ when: 'crash', ...retry(2) }]);
      return applyEdits(retrying, setAvoid(parseDocument(retrying), 300));
    });
    expectAsInTable(ad, crash, jobs[0]);
    const machines = files.read('job.log').match(/(?<=SlotName: \S+@).+/g);
    expect(machines).toHaveLength(3);
    expect([machines[0], machines[2]]).not.toContain(machines[1]);
  });

  test.for([
    ['twice as much, up to the limit', { doublings: 1 }, 256],
    ['no more than the ceiling', { doublings: 3, mostMb: 384 }, 384],
  ])('a job that outgrows its memory gets %s', async ([, rule, last]) => {
    const grow = `exec perl -e 'vec($big, 420 * 2**20, 8) = 1; sleep 200'`;
    const files = job(grow, `${anywhere}\nrequest_memory = 128\nlog = job.log\nqueue`);
    const { ad, jobs } = await play(files, (text) => withRules(text, [{ when: 'memory', ...rule }]));
    const played = { kind: 'memory', needsMb: 420 };
    expect(jobs[0].holdReason).toBe(`By your rule: it used more than its ${last} MB of memory`);
    expectAsInTable(ad, played, jobs[0]);
    const given = files.read('job.log').match(/(?<=\tMemory = )\d+/g);
    expect(given.map(Number)).toEqual(simulate(ad, played).memoryMb);
  });

  test.for([
    ['restart', 'started afresh'],
    ['resume', 'continued'],
  ])('after an eviction, %s', async ([action, expected]) => {
    const script = `if [ -e state ]; then echo continued > how
      elif grep -q '^NumJobStarts = [1-9]' "$_CONDOR_JOB_AD"; then echo started afresh > how
      else touch state; sleep 200; fi`;
    const files = job(script, `${anywhere}\nqueue`);
    async function evict({ cluster }) {
      const hasSettled = `ClusterId == ${cluster} && time() - JobCurrentStartExecutingDate > 1`;
      const ask = () => poolCommand('ssh', `condor_q -constraint '${hasSettled}' -af ProcId`).trim();
      await vi.waitUntil(ask, { timeout: 200_000, interval: 3000 });
      poolCommand('ssh', `condor_vacate_job ${cluster}`);
    }
    const { ad, jobs } = await play(files, (text) => withRules(text, [{ when: 'eviction', action }]), evict);
    expect(outcomeTable(ad).find(({ when }) => when === 'The machine is taken back').end).toBe(
      action === 'resume' ? 'continues' : 'restarts',
    );
    expect(fates(jobs)).toEqual(['succeeded 2']);
    expect(files.read('how').trim()).toBe(expected);
  });
});
