import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { databaseError } from '../../../electron/engine/store/database-errors.ts';
import { sshConnection } from '../../support/engine.ts';
import { jobFolder, noPool, poolCommand } from '../../support/testbed.ts';
import { again, job, jobsInPool, openEngine, waitFor } from '../submissions/support.ts';
import { ownAccessPoint } from './support.ts';

const here = (program, ...args) => execFileSync(program, args);
const there = (...args) => poolCommand('admin', ...args);

/** A real file system of 4 MB, which only this computer or only the access point sees. */
function smallDisk(run) {
  const folder = jobFolder();
  run('mount', '-t', 'tmpfs', '-o', 'size=4m,nr_inodes=200', 'tmpfs', folder);
  onTestFinished(() => void run('umount', '--lazy', folder));
  const script = (text) => run('sh', '-c', `cd "$1" && { ${text}; } 2>/dev/null; true`, 'sh', folder);
  return {
    folder,
    fill: () => script('cat /dev/zero >filler'),
    useUpNames: () => script('for n in $(seq 200); do mkdir filler$n || break; done'),
    free: () => script('rm -r filler*'),
  };
}

/** Does something just before the engine next starts a program, which in a submit is condor_submit. */
async function beforeSubmit(engine, connection, act) {
  const { transport } = await engine.sessions.open(connection);
  const real = transport.run.bind(transport);
  vi.spyOn(transport, 'run').mockImplementationOnce((...args) => (act(), real(...args)));
}

const saysFull = { message: expect.stringMatching(/disk or your quota.* is full/) };

describe.skipIf(noPool)('a full disk on the access point', () => {
  async function setUp() {
    const disk = smallDisk(there);
    const { connection } = await ownAccessPoint(onTestFinished, disk.folder);
    const engine = await openEngine();
    engine.connections.save(connection);
    return { disk, connection, engine };
  }

  test('leaves the job not sent, at the upload or at the last step, and Retry sends it once', async () => {
    const { disk, connection, engine } = await setUp();
    const mesh = randomBytes(100_000);
    const copying = job('cp mesh.bin copy.bin', 'transfer_input_files = mesh.bin\nqueue', { 'mesh.bin': mesh });
    const tokens = [];
    const expectNotSent = (submission) => {
      expect(submission).toMatchObject({ id: 1, state: 'not-sent', failure: saysFull });
      tokens.push(engine.submissions.tracker.history.record(1).token);
      disk.free();
    };
    disk.fill();
    expectNotSent(await engine.calls.submit(copying.request(connection)));
    await beforeSubmit(engine, connection, disk.useUpNames);
    expectNotSent(await again(engine, { id: 1 }));

    await waitFor(engine, again(engine, { id: 1 }));
    expect(readFileSync(copying.path('copy.bin')).equals(mesh)).toBe(true);
    expect(jobsInPool(...tokens, engine.submissions.tracker.history.record(1).token)).toHaveLength(1);
  });

  test('that has no room for the log or the results says so, and the job ends well once there is room', async () => {
    const { disk, connection, engine } = await setUp();
    const hello = job('echo hello', 'output = out.txt\nqueue');
    const request = hello.request(connection);
    await beforeSubmit(engine, connection, disk.fill);
    const { id, state, cluster } = await engine.calls.submit(request);
    expect(state).toBe('submitted');
    onTestFinished(() => void poolCommand('ssh', `condor_rm ${cluster} 2>&1; true`));
    await expect(engine.submissions.wait(id)).rejects.toMatchObject(saysFull);
    await expect
      .poll(() => poolCommand('ssh', `condor_q ${cluster} -af JobStatus`), { timeout: 120_000, interval: 1000 })
      .toBe('5\n');

    disk.free();
    expect(await engine.submissions.wait(id)).toMatchObject({ failure: null, counts: { held: 1 } });
    await engine.calls.actOnJobs({ submission: id, action: 'release' });
    expect(await engine.submissions.wait(id)).toMatchObject({ state: 'finished', counts: { succeeded: 1 } });
    expect(hello.read('out.txt')).toBe('hello\n');
    expect(jobsInPool(request.token)).toHaveLength(1);
  });
});

describe.skipIf(noPool)('a full disk on this computer', () => {
  test('keeps a result on the access point, and the file that it would replace here', async () => {
    const disk = smallDisk(here);
    const engine = await openEngine();
    const solver = job('head -c 2000000 /dev/zero > field.bin', 'queue', { 'field.bin': 'mine' });
    cpSync(solver.folder, disk.folder, { recursive: true });
    const { id } = await engine.calls.submit(solver.request(sshConnection, { file: join(disk.folder, 'job.sub') }));
    writeFileSync(join(disk.folder, 'filler'), Buffer.alloc(3_000_000));
    await expect(engine.submissions.wait(id)).rejects.toMatchObject({ code: 'cannot-save', ...saysFull });
    expect(readFileSync(join(disk.folder, 'field.bin'), 'utf8')).toBe('mine');

    rmSync(join(disk.folder, 'filler'));
    const { state, setAside } = await engine.submissions.wait(id);
    expect(state).toBe('finished');
    expect(readFileSync(join(disk.folder, 'field.bin')).equals(Buffer.alloc(2_000_000))).toBe(true);
    expect(readFileSync(join(setAside, 'field.bin'), 'utf8')).toBe('mine');
  });

  test('sends nothing that the history has no room for, and finds what it sent before the room ran out', async () => {
    const disk = smallDisk(here);
    const engine = await openEngine({ home: disk.folder });
    const hello = job('echo hello', 'output = out.txt\nqueue');
    const [refused, unnoted] = [hello.request(sshConnection), hello.request(sshConnection)];
    const failureOf = (request) => engine.calls.submit(request).catch((error) => databaseError(error, engine.home));
    await engine.sessions.open(sshConnection);
    disk.fill();
    expect(await failureOf(refused)).toMatchObject({ code: 'history-full', ...saysFull });
    disk.free();

    await beforeSubmit(engine, sshConnection, disk.fill);
    expect((await failureOf(unnoted)).message).toMatch(/Don't submit them again: free some space/);
    disk.free();
    expect(await engine.submissions.wait(1)).toMatchObject({ state: 'finished', counts: { succeeded: 1 } });
    expect(hello.read('out.txt')).toBe('hello\n');
    expect([jobsInPool(refused.token).length, jobsInPool(unnoted.token).length]).toEqual([0, 1]);
  });
});
