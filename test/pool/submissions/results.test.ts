import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { localConnection, sshConnection } from '../../support/engine.ts';
import { noPool, poolCommand } from '../../support/testbed.ts';
import { again, job, jobsOf, openEngine, run, waitFor } from './support.ts';

describe.skipIf(noPool).for(['ssh', 'local'])('results over %s', (kind) => {
  const connection = kind === 'ssh' ? sshConnection : localConnection;

  test('twenty folders each get their own results, and share a log one folder up', async () => {
    const numbers = [...Array(20).keys()];
    const sweep = job(
      'echo "solved $(cat load.txt)" > answer.txt; echo done',
      'initialdir = case-$(Process)\r\ntransfer_input_files = ./\r\noutput = out.txt\r\nlog = ..\\solve.log\r\nqueue 20',
      Object.fromEntries(numbers.map((number) => [`case-${number}/load.txt`, `load ${number}`])),
    );
    const engine = await openEngine();
    const done = await run(engine, sweep.request(connection));

    expect(done).toMatchObject({ state: 'finished', counts: { succeeded: 20 }, unfetched: 0, setAside: null });
    for (const number of numbers) {
      expect(sweep.list(`case-${number}`)).toEqual(['answer.txt', 'load.txt', 'out.txt']);
      expect(sweep.read(`case-${number}/answer.txt`)).toBe(`solved load ${number}\n`);
    }
    expect(sweep.read('solve.log').match(/^005 /gm)).toHaveLength(20);
    expect(sweep.list().filter((name) => !name.startsWith('case-'))).toEqual(['job.sub', 'run.sh', 'solve.log']);
    const seventh = (await jobsOf(engine, done))[7];
    expect(seventh).toMatchObject({ id: `${done.cluster}.7`, exitCode: 0, resultsFolder: sweep.path('case-7') });
    expect(seventh.machine).toMatch(/\.example\.test$/);
    const uploaded = engine.events.findLast(({ payload }) => payload.direction === 'up').payload;
    expect(uploaded.bytes).toBeGreaterThan(0);
    expect(uploaded.bytesDone).toBe(uploaded.bytes);
  });

  test('odd names and subfolders come back, while the program and unchanged inputs stay as they are', async () => {
    const odd = job(
      'mkdir -p "résultats 1/deep" empty; cat [Mm]aillage* > "résultats 1/deep/é.txt"; touch big.bin; echo hello',
      'transfer_input_files = Données\\Maillage Fin.DAT, big.bin\ntransfer_output_files = ./\noutput = mes logs\\$(Cluster).out\nqueue',
      { 'données/maillage fin.dat': 'mesh', 'big.bin': Buffer.alloc(400_000, 1) },
    );
    const before = ['run.sh', 'big.bin'].map((name) => statSync(odd.path(name)).ino);
    const done = await run(await openEngine(), odd.request(connection));

    expect(done).toMatchObject({ counts: { succeeded: 1 }, setAside: null });
    expect(odd.read('résultats 1/deep/é.txt')).toBe('mesh');
    expect(odd.read(`mes logs/${done.cluster}.out`)).toBe('hello\n');
    expect(odd.list()).toEqual(['big.bin', 'données', 'empty', 'job.sub', 'mes logs', 'run.sh', 'résultats 1']);
    expect(['run.sh', 'big.bin'].map((name) => statSync(odd.path(name)).ino)).toEqual(before);
  });

  test('failed and held jobs are told apart, and both bring their standard error', async () => {
    const mixed = job(
      'echo "trouble $1" >&2; exit $1',
      'arguments = $(code)\nerror = $(code).err\non_exit_hold = ExitCode =?= 9\nqueue code in (0, 3, 9)',
    );
    const engine = await openEngine();
    const stopped = await run(engine, mixed.request(connection));
    const jobs = await jobsOf(engine, stopped);
    poolCommand('ssh', `condor_rm ${stopped.cluster}`);

    expect(stopped).toMatchObject({ state: 'submitted', counts: { succeeded: 1, failed: 1, held: 1 }, unfetched: 0 });
    expect(jobs[1]).toMatchObject({ label: '3', state: 'failed', exitCode: 3 });
    expect(jobs[2]).toMatchObject({ holdCode: 3, holdReason: expect.stringContaining('OnExitHold') });
    expect([mixed.read('3.err'), mixed.read('9.err')]).toEqual(['trouble 3\n', 'trouble 9\n']);
    await expect
      .poll(() => engine.submissions.wait(stopped.id), { timeout: 60_000 })
      .toMatchObject({ state: 'finished', counts: { removed: 1 }, setAside: null });
  });

  test("a rerun sends the user's files of today, and outputs only when asked", async () => {
    const solver = job(
      'echo $(ls -d *.dat* sub 2>/dev/null) $(cat mesh.dat state.dat); mkdir -p sub; echo x > sub/x; echo new > new.dat; printf + >> state.dat',
      'transfer_input_files = ./\ntransfer_output_files = ./\noutput = seen.txt\nqueue',
      { 'mesh.dat': 'coarse/', 'state.dat': 'start', 'seen.txt': 'notes' },
    );
    const engine = await openEngine();
    const first = await run(engine, solver.request(connection));
    expect(solver.read('seen.txt')).toBe('mesh.dat state.dat coarse/start\n');
    expect(solver.read('state.dat')).toBe('start+');
    expect(readFileSync(join(first.setAside, 'state.dat'), 'utf8')).toBe('start');
    expect(readFileSync(join(first.setAside, 'seen.txt'), 'utf8')).toBe('notes');

    writeFileSync(solver.path('mesh.dat'), 'fine/');
    const second = await waitFor(engine, again(engine, first));
    expect(solver.read('seen.txt')).toBe('mesh.dat state.dat fine/start\n');
    expect(second.resubmits).toBe(first.id);
    expect(readFileSync(join(second.setAside, 'seen.txt'), 'utf8')).toContain('coarse');

    await waitFor(engine, again(engine, second, { continueFromResults: true }));
    expect(solver.read('seen.txt')).toBe('mesh.dat new.dat state.dat sub fine/start+\n');
    expect(solver.read('state.dat')).toBe('start++');

    rmSync(join(first.setAside, 'state.dat'));
    await expect(again(engine, first)).rejects.toMatchObject({ code: 'original-missing' });

    writeFileSync(solver.path('state.dat'), 'edited');
    await waitFor(engine, again(engine, first));
    expect(solver.read('seen.txt')).toBe('mesh.dat state.dat fine/edited\n');
  });
});

describe.skipIf(noPool)('results', () => {
  test('a rerun makes no job of a result that matches the queue line', async () => {
    const each = job('echo > "solved-$1"', 'arguments = $(name)\nqueue name matching files *.dat', { 'a.dat': '' });
    const engine = await openEngine();
    const first = await run(engine, each.request(sshConnection));
    expect(each.list()).toContain('solved-a.dat');
    expect((await waitFor(engine, again(engine, first))).jobs).toBe(1);
  });

  test('one that cannot be saved waits on the access point, and holds up no other', async () => {
    const blocked = job('echo $1 > $1.txt', 'arguments = $(Process)\nqueue 2');
    mkdirSync(blocked.path('0.txt'));
    const engine = await openEngine();
    const { id } = await engine.calls.submit(blocked.request(sshConnection));
    await expect
      .poll(() => engine.submissions.wait(id).catch((error) => [error.code, blocked.list()]), { timeout: 120_000 })
      .toEqual(['cannot-save', ['0.txt', '1.txt', 'job.sub', 'run.sh']]);

    rmSync(blocked.path('0.txt'), { recursive: true });
    expect(await engine.submissions.wait(id)).toMatchObject({ state: 'finished', failure: null });
    expect(blocked.read('0.txt')).toBe('0\n');
  });
});
