import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { localConnection, sshConnection } from '../../support/engine.ts';
import { noPool, poolCommand } from '../../support/testbed.ts';
import { again, job, jobsInPool, jobsOf, openEngine, run, waitFor } from './support.ts';

const described = ({ submissions: { tracker } }, { id }) => tracker.history.submission(id);
const queued = ({ cluster }) => poolCommand('ssh', `condor_q ${cluster} -af ProcId`).trim();

describe.skipIf(noPool)('resubmitting some jobs', () => {
  test('failed and held jobs keep their rows, numbers and file names, and the sweep ends all green', async () => {
    const sweep = job(
      'echo "$1 $2 $(cat try.txt)"; grep -q second try.txt || exit $3',
      'arguments = $(Process) $(name) $(code)\noutput = $(name)-$(Process).out\ntransfer_input_files = try.txt\non_exit_hold = ExitCode =?= 9\nqueue name,code from rows.txt',
      { 'rows.txt': 'a,0\nb,3\nc,9\n', 'try.txt': 'first' },
    );
    const engine = await openEngine();
    const first = await run(engine, sweep.request(sshConnection));
    expect(first.counts).toMatchObject({ succeeded: 1, failed: 1, held: 1 });

    writeFileSync(sweep.path('try.txt'), 'second');
    writeFileSync(sweep.path('rows.txt'), 'new,0\nc,9\nb,3\na,0\n');
    await expect(again(engine, first, { only: [3] })).rejects.toThrow('Its jobs are 0 to 2');

    const tokens = [randomUUID(), randomUUID()];
    const rivals = await Promise.allSettled(tokens.map((token) => again(engine, first, { only: 'failed', token })));
    expect(rivals.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    const second = await waitFor(engine, rivals.find(({ value }) => value).value);
    expect(jobsInPool(...tokens)).toHaveLength(2);
    expect(queued(first)).toBe('');

    expect(await engine.submissions.wait(first.id)).toMatchObject({
      state: 'finished',
      counts: { succeeded: 1, failed: 1, removed: 1 },
      reruns: { jobs: 2, newest: second.id, counts: { succeeded: 3, failed: 0, held: 0, removed: 0 } },
    });
    expect(['a-0', 'b-1', 'c-2'].map((name) => sweep.read(`${name}.out`))).toEqual([
      '0 a first\n',
      '1 b second\n',
      '2 c second\n',
    ]);
    expect((await jobsOf(engine, first)).map(({ rerun }) => rerun?.id)).toEqual([
      undefined,
      `${second.cluster}.0`,
      `${second.cluster}.1`,
    ]);
    await expect(again(engine, first, { only: 'failed' })).rejects.toThrow('already been resubmitted');
  });

  test('an edited rerun of a rerun goes to another pool, though the folder has changed', async () => {
    const sweep = job(
      'echo "$1 $2"; [ $2 = a.dat -o "$3" ]',
      'arguments = $(Process) $(name)\noutput = $(name).out\ntransfer_input_files = $(name)\nqueue name matching *.dat',
      { 'a.dat': '', 'b.dat': '' },
    );
    const engine = await openEngine();
    const request = sweep.request(sshConnection);
    const first = await run(engine, request);
    rmSync(sweep.path('a.dat'));
    const second = await waitFor(engine, again(engine, first, { only: 'failed' }));
    expect(second).toMatchObject({ jobs: 1, counts: { failed: 1 } });

    const text = request.text.replace('$(Process) $(name)', '$(Process) $(name) fixed');
    const third = await waitFor(engine, again(engine, second, { only: [0], text, connection: localConnection.name }));
    expect(third).toMatchObject({ connection: localConnection.name, counts: { succeeded: 1 } });
    expect(sweep.read('b.dat.out')).toBe('1 b.dat\n');
    expect(described(engine, first).reruns).toMatchObject({ jobs: 1, counts: { succeeded: 2, failed: 0 } });
    expect(described(engine, second).reruns).toMatchObject({ newest: third.id, counts: { succeeded: 1 } });

    rmSync(sweep.path('b.dat.out'));
    const fourth = await waitFor(engine, again(engine, first, { only: [1] }));
    expect(fourth, 'goes on from the edit').toMatchObject({ connection: third.connection, counts: { succeeded: 1 } });
    expect(sweep.read('b.dat.out')).toBe('1 b.dat\n');

    rmSync(sweep.path('b.dat'));
    await expect(again(engine, first, { only: [1] })).rejects.toThrow('b.dat');
  });

  test('a held job stays until the pool has its rerun, and goes even if Perch is stopped just then', async () => {
    const held = job('true', 'on_exit_hold = true\nqueue');
    const engine = await openEngine();
    const request = held.request(sshConnection, { force: true });
    const first = await run(engine, request);

    const session = await engine.sessions.open(sshConnection);
    const write = vi.spyOn(session.transport, 'write').mockRejectedValue(new Error('The line was cut'));
    const unsent = await again(engine, first, {
      only: 'failed',
      text: request.text.replace('on_exit_hold = true', ''),
    });
    expect(unsent.state).toBe('not-sent');
    expect(described(engine, first).reruns).toBeUndefined();
    expect(queued(first)).toBe('0');
    write.mockRestore();

    const { condor } = session;
    session.condor = (tool, ...rest) =>
      tool === 'condor_rm' ? Promise.reject(new Error('Cut')) : condor(tool, ...rest);
    expect(await again(engine, unsent)).toMatchObject({ id: unsent.id, state: 'submitted' });
    expect(queued(first)).toBe('0');
    await engine.close();

    const restarted = await openEngine({ home: engine.home });
    await restarted.submissions.settleAll();
    await expect.poll(() => queued(first)).toBe('');
    expect((await restarted.submissions.wait(unsent.id)).counts.succeeded).toBe(1);
  });

  test('a rerun is matched by case, keeps its number, and is managed from the first submission', async () => {
    const sweep = job(
      'echo "$*"; exit $2',
      'arguments = $(name) $(code) $(ItemIndex)\noutput = $(Process).out\non_exit_hold = ExitCode =?= 9\nqueue name,code from rows.txt',
      { 'rows.txt': 'a,0\nb,9\nc,3\n' },
    );
    const engine = await openEngine();
    const first = await run(engine, sweep.request(sshConnection));
    const submission = first.id;
    const states = async () => (await jobsOf(engine, first)).map(({ rerun, state }) => rerun?.state ?? state);
    const withRows = (rows, request) => {
      writeFileSync(sweep.path('rows.txt'), rows);
      return again(engine, first, { freshRows: true, ...request });
    };

    const second = await withRows('a,0\nc,9\nd,0\n', { only: 'failed' });
    expect(second).toMatchObject({ jobs: 1, casesGone: '“b, 9” is no longer in the file, so it stays held.' });
    await engine.submissions.wait(submission);
    expect([await states(), queued(first)]).toEqual([['succeeded', 'held', 'held'], '1']);
    expect([sweep.read('1.out'), sweep.read('2.out')]).toEqual(['b 9 1\n', 'c 9 2\n']);
    expect(await engine.calls.heldGroups(submission)).toMatchObject([{ procs: [1, 2], fix: { kind: 'send-files' } }]);
    expect(await engine.calls.countInQueue({ submission, procs: [2] })).toMatchObject({ held: 1 });
    await expect(withRows('c,9\na,0\n', { only: [1] })).rejects.toMatchObject({ code: 'rows-changed' });

    writeFileSync(sweep.path('run.sh'), '#!/bin/sh\necho "mended $*"\n');
    expect((await engine.calls.sendFilesAndRelease({ submission, procs: [2] })).released).toBe(1);
    await engine.submissions.wait(submission);
    expect([await states(), sweep.read('2.out')]).toEqual([['succeeded', 'held', 'succeeded'], 'mended c 9 2\n']);

    // Neither another row in its place, nor the whole file, stands for it.
    const standIn = await waitFor(engine, withRows('a,0\nx,0\nc,9\n', { only: 'failed' }));
    expect(standIn.casesGone).toContain('In its place, “x, 0” runs as a new case.');
    await expect(withRows('a,0\nx,0\nc,9\n', { only: 'failed' })).rejects.toMatchObject({ code: 'rows-changed' });
    const whole = await waitFor(engine, withRows('a,0\nc,9\nd,0\n'));
    expect([whole.counts.succeeded, whole.casesGone]).toEqual([3, second.casesGone]);
    expect([await states(), queued(first)]).toEqual([['succeeded', 'held', 'succeeded'], '1']);
    // Other cases have written 1.out since.
    const [{ path }] = await engine.calls.listResultFiles({ submission, proc: 1 });
    expect([readFileSync(path, 'utf8'), sweep.read('1.out')]).toEqual(['b 9 1\n', 'mended c 9 1\n']);
    expect((await engine.calls.whereabouts(standIn.id)).earlier).toEqual([dirname(path)]);
    expect(await engine.calls.actOnJobs({ submission, action: 'remove' })).toBe(1);
  });

  test('resubmitting all removes the held originals too', async () => {
    const sweep = job('true', 'on_exit_hold = $(Process) == 1\nqueue 2');
    const engine = await openEngine();
    const request = sweep.request(sshConnection, { force: true });
    const first = await run(engine, request);
    await waitFor(engine, again(engine, first, { text: request.text.replace(/on_exit_hold[^]*/, 'queue 3') }));
    expect(queued(first)).toBe('');
    expect(described(engine, first).reruns).toMatchObject({ jobs: 1, counts: { succeeded: 2, held: 0 } });
  });
});

describe.skipIf(noPool)('success', () => {
  test('a file or a text decides it for jobs that exit with 0, and the user can overrule it', async () => {
    const script = `case $1 in
      good) echo "Solution   CONVERGED"; echo 1 > "R [$1] 1.dat";;
      licence) echo "Solution converged"; echo 1 > "R [$1] 1.dat"; echo "Licence error" | iconv -t UTF-16 >&2;;
      empty) echo "Solution converged"; : > "R [$1] 1.dat";;
      absent) echo "Solution converged";;
      silent) echo 1 > "R [$1] 1.dat";;
    esac`;
    const rules = String.raw`# perch-success-file: .\r [$(case)]*.dat
      # perch-success-text: solution converged
      # perch-failure-text: no seats | licence error`;
    const lines =
      'arguments = $(case)\noutput = $(case).out\nerror = $(case).err\nqueue case in good licence empty absent silent';
    // Left by an earlier run, it proves nothing of this one.
    const solver = job(script, `${rules}\n${lines}`, { 'R [absent] 1.dat': 'old' });
    const engine = await openEngine();
    const request = solver.request(sshConnection);
    const done = await run(engine, request);
    expect(done.counts).toMatchObject({ succeeded: 1, failed: 4 });
    expect((await jobsOf(engine, done)).map(({ failedBecause }) => failedBecause)).toEqual([
      undefined,
      'Its output says "licence error"',
      '.\\r [empty]*.dat is empty',
      '.\\r [absent]*.dat did not come back',
      'Its output lacks "solution converged"',
    ]);
    expect(await engine.calls.earlierUsage(request.file)).toMatchObject({ jobs: 5, diskKb: expect.any(Number) });

    expect(await engine.calls.markJobs({ submission: done.id, procs: [1, 2, 3, 4], as: 'succeeded' })).toBe(4);
    expect(await engine.calls.markJobs({ submission: done.id, procs: [0, 0, 99], as: 'failed' })).toBe(1);
    const rerun = await waitFor(engine, again(engine, done, { only: 'failed' }));
    expect(await jobsOf(engine, rerun)).toMatchObject([{ label: 'good', state: 'succeeded' }]);

    const unkept = job('true', `${rules}\nqueue`).request(sshConnection);
    await expect(engine.calls.submit(unkept)).rejects.toThrow('but that is not kept');
  });
});

describe.skipIf(noPool)('a new Submit', () => {
  test("leaves earlier outputs out of each job's folder, unless the file names them", async () => {
    const solver = job(
      'echo $(find . -name "*.dat" -o -name seen.txt | sort) $(cat state.dat); mkdir -p sub; echo x > sub/x.dat; echo > new.dat; printf + >> state.dat',
      'initialdir = $(case)\ntransfer_input_files = ./\ntransfer_output_files = sub, new.dat, state.dat\noutput = seen.txt\nqueue case matching dirs *',
      { 'a/state.dat': 'a', 'b/state.dat': 'b' },
    );
    const seen = () => ['a', 'b'].map((name) => solver.read(`${name}/seen.txt`));
    const engine = await openEngine();
    await run(engine, solver.request(sshConnection));
    const request = solver.request(sshConnection);
    expect((await run(engine, request)).counts.succeeded).toBe(2);
    expect(seen()).toEqual(['./state.dat a+\n', './state.dat b+\n']);
    const text = request.text.replace('input_files = ./', 'input_files = sub, new.dat, state.dat');
    await run(engine, solver.request(sshConnection, { text }));
    expect(seen()[0]).toBe('./new.dat ./state.dat ./sub/x.dat a++\n');
  });
});
