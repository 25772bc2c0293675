import { appendFileSync, writeFileSync } from 'node:fs';
import { test, vi } from 'vitest';
import { sshConnection } from '../../support/engine.ts';
import { noPool, poolCommand } from '../../support/testbed.ts';
import { job, openEngine } from './support.ts';

// It writes what the test hands it, so that each look finds a known text. With `resume` it skips what it has.
const script = `step=0
[ "$2" = resume ] && [ -e step ] && step=$(cat step)
[ $step = 0 ] && : >history.txt
for tick in $(seq 1200); do
  [ -e "$1/enough" ] && exit 0
  if [ -e "$1/$step" ]; then tee -a history.txt <"$1/$step"; step=$((step + 1)); echo $step >step; fi
  sleep 0.2
done`;
const comments = String.raw`# perch-value: printed = last /^\s*\d+\s+(\S+)/ under /^ITER/ in output
# perch-value: written = last /^\s*\d+\s+(\S+)/ under /^ITER/ in history.txt
# perch-value: trap = last /^(x+x+)+\d/ in history.txt
# perch-progress: /^\s*(\d+)\s/ under /^ITER/ in history.txt of $(steps)`;
const rows = (from, to) =>
  Array.from({ length: to - from + 1 }, (_, at) => `${from + at} ${from + at}.0D-06\n`).join('');
const residuals = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => Number(`${from + at}e-6`));
const soon = { timeout: 180_000, interval: 700 };

async function started({ expect, onTestFinished }, mode, more = '') {
  const gate = job('', '');
  const end = () => writeFileSync(gate.path('enough'), '');
  onTestFinished(end);
  const lines = `${comments}\nsteps = 50\narguments = ${gate.folder} ${mode}\noutput = out.txt
should_transfer_files = YES\ntransfer_output_files = history.txt, step\n${more}\nqueue`;
  const solve = job(script, lines);
  const run = { end, solve, steps: 0, engine: await openEngine({}, onTestFinished) };
  const { id, cluster } = await run.engine.calls.submit(solve.request(sshConnection));
  const name = { submission: id, proc: 0 };
  run.engine.submissions.loop.watch();
  return Object.assign(run, {
    id,
    write(text) {
      writeFileSync(gate.path('next'), text);
      poolCommand('ssh', `mv ${gate.path('next')} ${gate.path(String(run.steps++))}`);
    },
    plot: (value) => run.engine.calls.jobCurve({ ...name, value }),
    points: async (value) => (await run.plot(value)).curve.attempts.map(({ y }) => y),
    submission: () => run.engine.submissions.tracker.history.submission(id),
    async evict() {
      poolCommand('ssh', `condor_vacate_job ${cluster}.0`);
      const attempts = async () => (await run.engine.calls.listJobs({ ...name, offset: 0, limit: 1 }))[0].attempts;
      await expect.poll(attempts, soon).toBe(2);
    },
  });
}

const pool = test.skipIf(noPool).concurrent;

pool('a job that starts again keeps its earlier curve, through a restart of Perch too', async (context) => {
  const { expect } = context;
  const run = await started(context, 'anew');
  run.write(`ITER RESIDUAL\n${rows(1, 3)}4 4.0`);
  await expect.poll(() => run.points('printed'), soon).toEqual([residuals(1, 3)]);
  await expect.poll(() => run.points('written'), soon).toEqual([residuals(1, 3)]);
  expect(run.submission().outlook).toMatchObject({ partDone: 0.06, finish: { basis: 'progress' } });

  await run.evict();
  await run.engine.close();
  run.engine = await openEngine({ home: run.engine.home }, context.onTestFinished);
  await run.engine.sessions.open(sshConnection);
  run.write(`D-06\n${rows(5, 6)}`);
  await expect.poll(() => run.points('written'), soon).toEqual([residuals(1, 3), residuals(1, 6)]);
  run.end();
  await run.engine.submissions.wait(run.id);
  expect(await run.points('printed')).toEqual([residuals(1, 3), residuals(1, 6)]);
  expect(await run.plot('written')).toMatchObject({ isLive: false, curve: { restarts: [{ at: 3.5, attempt: 2 }] } });
  expect(run.submission().outlook).toBeUndefined();
});

pool('a job that goes on from a checkpoint doubles no reading', async (context) => {
  const { expect } = context;
  const run = await started(context, 'resume', 'when_to_transfer_output = ON_EXIT_OR_EVICT');
  run.write(`ITER RESIDUAL\n${rows(1, 3)}`);
  for (const value of ['printed', 'written'])
    await expect.poll(() => run.points(value), soon).toEqual([residuals(1, 3)]);
  await run.evict();
  run.write(`ITER RESIDUAL\n${rows(4, 6)}`);
  const both = [residuals(1, 3), residuals(4, 6)];
  for (const value of ['printed', 'written']) await expect.poll(() => run.points(value), soon).toEqual(both);
  run.end();
  await run.engine.submissions.wait(run.id);
  for (const value of ['printed', 'written']) expect(await run.points(value)).toEqual(both);
});

pool('a fast writer is caught up with, what was missed is a gap, and no pattern stops the others', async (context) => {
  const { expect } = context;
  const run = await started(context, 'anew');
  const curve = async () => (await run.plot('written')).curve;
  run.write(`${'x'.repeat(60)}\nITER RESIDUAL\n${rows(1, 3)}`);
  await expect.poll(curve, soon).toMatchObject({ readings: 3 });
  expect((await run.plot('trap')).note).toContain('takes too long');
  run.write(rows(4, 20_000));
  await expect.poll(curve, soon).toMatchObject({ readings: 20_000, gaps: [], last: 0.02 });
  // Past its end, the number says nothing of how far the job is.
  expect(run.submission().outlook).toBeUndefined();
  const { progressTrouble } = await run.engine.calls.jobSetup({ submission: run.id, proc: 0 });
  expect(progressTrouble).toBe('It is at 20000, which is not between 0 and 50.');

  run.write(rows(20_001, 400_002));
  await expect.poll(curve, soon).toMatchObject({ last: 0.400002, gaps: [expect.any(Number)] });
  run.end();
  await run.engine.submissions.wait(run.id);
  expect(await curve()).toMatchObject({ readings: 400_002, gaps: [] });
});

pool('with no pane open, a few jobs are looked at, one at a time', async ({ expect, onTestFinished }) => {
  const gate = job('', '');
  onTestFinished(() => writeFileSync(gate.path('enough'), ''));
  const waits = 'echo "Time 0.5 of 2.0"; for tick in $(seq 200); do [ -e "$1/enough" ] && break; sleep 1; done';
  const solve = job(waits, `arguments = ${gate.folder}\noutput = $(Process).txt\nshould_transfer_files = YES\nqueue 3`);
  const engine = await openEngine({}, onTestFinished);
  const { transport } = await engine.sessions.open(sshConnection);
  const { id } = await engine.calls.submit(solve.request(sshConnection));
  const run = vi.spyOn(transport, 'run');
  const looks = () => run.mock.calls.filter((call) => JSON.stringify(call.slice(0, 2)).includes('condor_tail')).length;
  const submission = () => engine.submissions.tracker.history.submission(id);
  engine.watch();
  await expect.poll(() => submission().counts.running, soon).toBe(3);
  expect([looks(), submission().outlook]).toEqual([0, undefined]);

  appendFileSync(solve.path('job.sub'), '\n# perch-progress: /Time (\\S+)/ in output\n');
  await expect.poll(() => submission().outlook?.partDone, soon).toBeGreaterThanOrEqual(0.25);
  expect(submission().outlook.partDone).toBeLessThanOrEqual(0.75);
  expect(looks()).toBeLessThan(3);
});
