import { describe, expect, onTestFinished, test } from 'vitest';
import { localConnection, sshConnection } from '../../support/engine.ts';
import { noPool, poolCommand } from '../../support/testbed.ts';
import { again, job, jobsOf, openEngine, run, waitFor } from './support.ts';

/** Makes Perch believe in a low limit, since the pool's own is shared with other tests. */
async function engineWithLimit(jobs) {
  const engine = await openEngine();
  const { submitter } = await engine.sessions.open(localConnection);
  expect(submitter.config.SCHEDD_ALLOW_LATE_MATERIALIZE).toBe('true');
  submitter.config.MAX_JOBS_PER_SUBMISSION = String(jobs);
  return engine;
}

describe.skipIf(noPool)('sweeps', () => {
  test('one job of a sweep keeps its number, names what it lacked, and is what Resubmit repeats', async () => {
    const sweep = job(
      'echo "$1" > made.txt; cat mesh.dat',
      'arguments = $(Process)\nerror = $(Process).err\nqueue 50',
      { 'mesh.dat': 'mesh' },
    );
    const engine = await openEngine();
    const done = await run(engine, sweep.request(sshConnection, { jobs: [37] }));
    expect(await jobsOf(engine, done)).toMatchObject([{ index: 37, id: `${done.cluster}.0`, exitCode: 1 }]);
    expect(sweep.read('made.txt')).toBe('37\n');
    const { submitter } = await engine.sessions.open(sshConnection);
    expect(await engine.calls.poolTrialResult({ submission: done.id, submitter })).toMatchObject({
      ending: 'failed',
      stderr: expect.stringContaining('mesh.dat'),
      made: [{ path: 'made.txt', bytes: 3 }],
      missing: [{ name: 'mesh.dat', entry: 'mesh.dat' }],
      diskKb: expect.any(Number),
    });
    expect(await jobsOf(engine, await waitFor(engine, again(engine, done)))).toMatchObject([{ index: 37 }]);
    await expect(engine.calls.submit(sweep.request(sshConnection, { jobs: [50] }))).rejects.toThrow('fewer than 51');
  });

  test('a sweep that is fed gradually comes back whole', async () => {
    const cells = ['a, b', '007', 'x  y', '1,5;2', 'é\\z'];
    const numbers = [...cells.keys()];
    const sweep = job(
      'printf "%s\\n" "$1 $CASE $(cat load.txt)" > answer.txt; echo out $CASE; grep -E "^(RequestMemory|RequestDisk|Angle) " "$_CONDOR_JOB_AD" | sort >&2',
      `arguments = "'$(cell)'"\nenvironment = "CASE=$(Process)"\ninitialdir = case-$(Process)\ntransfer_input_files = ./\noutput = out.txt\nerror = ad.txt\nrequest_memory = 3$(Process)\nrequest_disk = 400$(Process)\n+Angle = $(Process)\nlog = job.log\nqueue cell from (\n${cells.join('\n')}\n)`,
      Object.fromEntries(numbers.map((number) => [`case-${number}/load.txt`, `load ${number}`])),
    );
    const engine = await engineWithLimit(3);
    const sent = await engine.calls.submit(sweep.request(localConnection));
    expect(sent).toMatchObject({ state: 'submitted', jobs: 5 });
    expect(poolCommand('ssh', `condor_q -factory ${sent.cluster} -af JobMaterializeMaxIdle`).trim()).toBe('3');
    expect(await waitFor(engine, sent)).toMatchObject({ state: 'finished', counts: { succeeded: 5, removed: 0 } });
    for (const n of numbers) {
      expect(sweep.read(`case-${n}/answer.txt`)).toBe(`${cells[n]} ${n} load ${n}\n`);
      expect(sweep.read(`case-${n}/out.txt`)).toBe(`out ${n}\n`);
      expect(sweep.read(`case-${n}/ad.txt`)).toBe(`Angle = ${n}\nRequestDisk = 400${n}\nRequestMemory = 3${n}\n`);
      expect(sweep.read(`case-${n}/job.log`).match(/^005 /gm)).toHaveLength(1);
    }
  });

  test('removing such a sweep ends the jobs that were never made', async () => {
    const engine = await engineWithLimit(2);
    const sent = await engine.calls.submit(job('true', 'requirements = Memory < 0\nqueue 9').request(localConnection));
    await expect
      .poll(() => poolCommand('ssh', `condor_q ${sent.cluster} -af ProcId`), { timeout: 30_000 })
      .toMatch('1');
    poolCommand('ssh', `condor_rm ${sent.cluster}`);
    expect(await waitFor(engine, sent)).toMatchObject({ state: 'finished', counts: { removed: 9 } });
  });

  test('feeding gives every job the first job’s requirements, which is why Perch avoids it where they differ', async () => {
    const engine = await openEngine();
    const secondJobsRequirements = async (line) => {
      const sweep = job('true', `requirements = Memory < 1$(Process)\nhold = true\n${line}\nqueue 2`);
      const { cluster } = await engine.calls.submit(sweep.request(localConnection, { force: true }));
      onTestFinished(() => void poolCommand('ssh', `condor_rm ${cluster}`));
      const asked = () => poolCommand('ssh', `condor_q ${cluster}.1 -af:r Requirements`);
      await expect.poll(asked, { timeout: 30_000 }).toMatch('Memory');
      return asked();
    };
    expect(await secondJobsRequirements('')).toMatch('Memory < 11');
    expect(await secondJobsRequirements('max_materialize = 2')).toMatch('Memory < 10');
  });

  test('a limit is explained before sending', async () => {
    const engine = await engineWithLimit(2);
    const uneven = job('true', 'requirements = Memory > $(Process)\nqueue 3');
    await expect(engine.calls.submit(uneven.request(localConnection))).rejects.toThrow(
      /at most 2 jobs in one submission.*because requirements differs/,
    );
  });
});
