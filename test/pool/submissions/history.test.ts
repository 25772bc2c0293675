import { readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { localConnection, sshConnection } from '../../support/engine.ts';
import { noPool, poolCommand } from '../../support/testbed.ts';
import { job, jobsOf, openEngine, run } from './support.ts';

const ssh = (command) => poolCommand('ssh', command).trim();

describe.skipIf(noPool)('the history', () => {
  test('is searched by file, text, run, state and cluster, and exported', async () => {
    const engine = await openEngine();
    const wing = job('exit $1', 'arguments = $(code)\nqueue code,name from (\n0 Böe\n3 =stall\n)', {}, 'Flügel.sub');
    const hull = job('true', '# 100% draught\nqueue');
    const [first, second] = await Promise.all([wing, hull].map((each) => run(engine, each.request(sshConnection))));
    const find = async (search) =>
      (await engine.calls.searchSubmissions({ search, limit: 9 })).rows.map(({ id }) => id);

    for (const search of ['FLÜGEL', 'böe', 'failed', 'succeeded stall']) expect(await find(search)).toEqual([first.id]);
    for (const search of ['%', 'draught']) expect(await find(search)).toEqual([second.id]);
    expect(await find(String(second.cluster))).toContain(second.id);
    expect(await find('node-01')).toHaveLength(2);
    for (const search of ['failed draught', "' OR 1=1 --"]) expect(await find(search)).toEqual([]);

    const path = wing.path('history.csv');
    expect(await engine.calls.exportHistory({ path, search: 'böe', separator: ';' })).toBe(2);
    expect(readFileSync(path, 'utf8')).toMatch(
      /^\uFEFFSubmission;.*\r\n.*;succeeded;node-01.*\r\n.*;failed;.*;3;.*\r\n$/,
    );
  });

  test('takes from the scheduler what the event log lost', async () => {
    const engine = await openEngine();
    const sweep = job('exit $1', 'arguments = $(Process)\nrequirements = MY.Go =?= true\nqueue 4');
    const { id, cluster } = await engine.calls.submit(sweep.request(localConnection));
    const log = join(engine.submissions.tracker.history.record(id).root, 'events.log');
    const { size } = statSync(log);
    ssh(`condor_qedit ${cluster}.0 ${cluster}.1 Go true; condor_hold ${cluster}.2; condor_reschedule`);
    await expect.poll(() => ssh(`condor_q ${cluster} -af ProcId`), { timeout: 120_000, interval: 1000 }).toBe('2\n3');
    truncateSync(log, size);

    expect(await engine.calls.reconcile({ submission: id })).toEqual({ corrected: 3, missing: 0 });
    expect(await jobsOf(engine, { id })).toMatchObject([
      { state: 'succeeded', exitCode: 0, machine: 'node-01.example.test', attempts: 1 },
      { state: 'failed', exitCode: 1 },
      { state: 'held', holdCode: 1 },
      { state: 'idle' },
    ]);

    ssh(`condor_qedit ${cluster}.3 PerchToken '"lost"'`);
    expect(await engine.calls.reconcile({ submission: id })).toEqual({ corrected: 0, missing: 1 });
    expect(await engine.calls.reconcile({ submission: id, giveUp: true })).toEqual({ corrected: 1, missing: 0 });
    ssh(`condor_rm ${cluster}`);
  });

  test('lists the jobs submitted elsewhere, and acts on them', async () => {
    const [engine, colleague] = [await openEngine(), await openEngine()];
    const waiting = () => job('true', 'arguments = "a b"\nrequirements = MY.Go =?= true\nqueue').request(sshConnection);
    const [own, other] = [await engine.calls.submit(waiting()), await colleague.calls.submit(waiting())];
    const ids = [own, other].map(({ cluster }) => `${cluster}.0`);
    const connection = sshConnection.name;
    const listed = async () => (await engine.calls.listOtherJobs(connection)).filter(({ id }) => ids.includes(id));

    expect(await listed()).toMatchObject([{ id: ids[1], state: 'idle' }]);
    const jobs = await listed();
    const reused = [{ ...jobs[0], submittedAt: jobs[0].submittedAt - 1000 }];
    expect(await engine.calls.actOnOtherJobs({ connection, action: 'remove', jobs: reused })).toBe(0);
    expect(await engine.calls.actOnOtherJobs({ connection, action: 'hold', jobs })).toBe(1);
    expect(await listed()).toMatchObject([{ state: 'held', holdReason: expect.stringContaining('condor_hold') }]);
    await engine.calls.actOnOtherJobs({ connection, action: 'remove', jobs });
    await engine.calls.actOnJobs({ submission: own.id, action: 'remove' });
    await expect.poll(listed, { timeout: 20_000 }).toEqual([]);
  });
});
