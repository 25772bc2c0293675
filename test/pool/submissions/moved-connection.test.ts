import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sshConnection } from '../../support/engine.ts';
import { format1, OLD } from '../../support/format-1.ts';
import { makeKey, startProxy, startSshd } from '../../support/network.ts';
import { startScheduler } from '../../support/scheduler.ts';
import { noPool, testbed } from '../../support/testbed.ts';
import { again, job, jobsInPool, openEngine, waitFor } from './support.ts';

const edit = (engine, name, changes) =>
  engine.calls.saveConnection({ connection: { ...engine.connections.get(name), ...changes }, replaces: name });

const latest = async ({ calls }) => (await calls.listSubmissions({ offset: 0, limit: 1 })).rows[0];

async function proxy() {
  const line = await startProxy(testbed.port);
  onTestFinished(() => line.close());
  return line;
}

describe.skipIf(noPool)('a connection that has changed', () => {
  test('is followed in the background at its new name, host and port, with no question and no input sent again', async () => {
    const [before, after] = [await proxy(), await proxy()];
    const first = await openEngine();
    await edit(first, sshConnection.name, { port: before.port });
    const study = job('echo ran', 'hold = true\ntransfer_input_files = mesh\noutput = out\nqueue', {
      mesh: 'x'.repeat(1e6),
    });
    before.onUp = () => {
      if (before.bytesUp < 300_000) return;
      before.onUp = undefined;
      void edit(first, sshConnection.name, { name: 'Lab' });
    };
    const { id, ...sent } = await first.calls.submit(study.request(sshConnection));
    expect(sent, 'renamed during its upload').toMatchObject({ state: 'submitted', connection: 'Lab' });
    before.close();
    await edit(first, 'Lab', { host: 'localhost', port: after.port });

    const engine = await openEngine({ home: first.home });
    engine.submissions.loop.watch();
    await expect
      .poll(() => latest(engine), { timeout: 30_000 })
      .toMatchObject({ connection: 'Lab', asOf: null, counts: { held: 1 } });
    expect(await engine.calls.actOnJobs({ submission: id, action: 'release' })).toBe(1);
    await expect.poll(() => latest(engine), { timeout: 90_000 }).toMatchObject({ state: 'finished' });
    expect(study.read('out')).toBe('ran\n');
    const rerun = await again(engine, { id });
    expect(rerun).toMatchObject({ connection: 'Lab', state: 'submitted' });
    expect(await engine.calls.actOnJobs({ submission: rerun.id, action: 'remove' })).toBe(1);
    expect(engine.prompts).toEqual([]);
    expect(after.bytesUp).toBeLessThan(500_000);
  });

  test('in the site file keeps the submissions from before the upgrade', async () => {
    const old = format1({ onPool: true });
    await old.requeue(OLD.running);
    const line = await proxy();
    writeFileSync(old.siteFile, readFileSync(old.siteFile, 'utf8').replace(testbed.port, line.port));
    const engine = await openEngine(old);
    await edit(engine, 'Lab', { port: line.port });
    old.openGate();
    const ids = [OLD.running, OLD.ended, OLD.unknown];
    for (const id of ids) expect(await engine.submissions.wait(id)).toMatchObject({ state: 'finished' });
    await engine.calls.fetchLeftResults({ submission: OLD.left });
    for (const id of [...ids, OLD.left])
      expect(engine.submissions.tracker.history.record(id).connection.port).toBe(line.port);
    expect(engine.prompts).toEqual([]);
  });

  test('leaves its jobs with the scheduler that took them, where it leads to another', async () => {
    const scheduler = await startScheduler();
    onTestFinished(scheduler.stop);
    const stranger = await startSshd([`HostKey=${makeKey()}`]);
    onTestFinished(stranger.stop);
    const before = await proxy();
    const engine = await openEngine();
    const { calls } = engine;
    await edit(engine, sshConnection.name, { port: before.port });
    const request = job('echo ran', 'hold = true\nqueue').request(sshConnection);
    const { id } = await calls.submit(request);
    await calls.catchUp(id);

    // One shares the home folder, and one has the same scheduler but not the folder.
    before.cutsAt = () => true;
    const elsewhere = [
      { port: stranger.port, scheduler: scheduler.name },
      { port: testbed.port, user: 'bob', scheduler: undefined },
    ];
    for (const changes of elsewhere) {
      await edit(engine, sshConnection.name, changes);
      await expect(calls.actOnJobs({ submission: id, action: 'remove' })).rejects.toMatchObject({
        code: 'connection-moved',
      });
      expect(await latest(engine)).toMatchObject({ state: 'submitted', asOf: expect.any(Number), counts: { held: 1 } });
    }
    expect(engine.prompts.map(({ host }) => host)).toEqual(
      [before.port, stranger.port].map((port) => `${testbed.host}:${port}`),
    );

    before.cutsAt = () => false;
    await calls.actOnJobs({ submission: id, action: 'release' });
    expect(await waitFor(engine, { id })).toMatchObject({ state: 'finished', counts: { succeeded: 1 } });
    expect(jobsInPool(request.token)).toHaveLength(1);
  });
});
