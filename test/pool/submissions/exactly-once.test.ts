import { randomUUID } from 'node:crypto';
import { existsSync, rmSync, statSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { PerchError } from '../../../core/errors.ts';
import { runGuarded } from '../../../electron/engine/lifecycle/sending/guard.ts';
import { condorSubmit } from '../../../electron/engine/lifecycle/sending/launcher.ts';
import { localConnection, sshConnection, testEngine } from '../../support/engine.ts';
import { noPool, testbed } from '../../support/testbed.ts';
import { again, job, jobsInPool, openEngine, run, waitFor } from './support.ts';

const hello = (lines = '') => job('echo hello', `output = out.txt\n${lines}\nqueue`);
const rootOnDisk = (token) => `${testbed.root}/home/alice/.perch/${token}`;
const history = async (engine) => (await engine.calls.listSubmissions({ offset: 0, limit: 10 })).rows;

/** Loses the line at the next use of one of the transport's methods, before or after it has had its effect. */
async function loseLine(engine, method, when) {
  const { transport } = await engine.sessions.open(sshConnection);
  const real = transport[method].bind(transport);
  vi.spyOn(transport, method).mockImplementationOnce(async (...args) => {
    if (when === 'after') await real(...args);
    engine.sessions.disconnect(sshConnection);
    throw new PerchError('connection-lost', 'The connection was lost.');
  });
}

describe.skipIf(noPool)('submitting', () => {
  test('one token submits once, also from two engines on one database', async () => {
    const window = await openEngine();
    const command = await openEngine({ home: window.home });
    const request = hello().request(sshConnection);
    const all = await Promise.all([window, window, command].map((engine) => engine.calls.submit(request)));
    expect(all.map(({ id }) => id)).toEqual([1, 1, 1]);
    expect(statSync(rootOnDisk(request.token)).mode & 0o777).toBe(0o700);

    const ends = await Promise.all([window, command].map((engine) => engine.submissions.wait(1)));
    expect(ends).toMatchObject(Array(2).fill({ state: 'finished', setAside: null }));
    expect((await window.calls.submit(request)).id).toBe(1);
    expect(jobsInPool(request.token)).toHaveLength(1);
    expect(existsSync(rootOnDisk(request.token))).toBe(false);
  });

  test('errors and commands stop it before anything is stored or run', async () => {
    const engine = await openEngine();
    await expect(engine.calls.submit(hello('input = absent.txt').request(sshConnection))).rejects.toMatchObject({
      code: 'has-errors',
      message: expect.stringContaining('absent.txt'),
    });
    const commanding = job('echo $1', 'arguments = $(word)\noutput = out.txt\nqueue word from ./rows.sh |', {
      'rows.sh': '#!/bin/sh\necho once >> "$0.ran"; echo listed\n',
    });
    await expect(engine.calls.submit(commanding.request(sshConnection))).rejects.toMatchObject({
      code: 'runs-commands',
    });
    expect(commanding.list()).not.toContain('rows.sh.ran');
    expect(await history(engine)).toEqual([]);

    await run(engine, commanding.request(sshConnection, { allowCommands: true }));
    expect(commanding.read('out.txt')).toBe('listed\n');
    expect(commanding.read('rows.sh.ran')).toBe('once\n');
  });

  test.for(['ssh', 'local'])("a job that HTCondor refuses over %s is not sent, with HTCondor's words", async (kind) => {
    const engine = await openEngine();
    const wrong = hello('notification = sometimes');
    const request = wrong.request(kind === 'ssh' ? sshConnection : localConnection, { force: true });
    expect(await engine.calls.submit(request)).toMatchObject({
      state: 'not-sent',
      cluster: null,
      failure: {
        code: 'job-refused',
        message: expect.stringMatching(/^HTCondor refused the job: Notification must be .*submit again/),
        detail: expect.stringContaining('ERROR'),
      },
    });
    expect(wrong.list()).toEqual(['job.sub', 'run.sh']);
  });

  test.for([
    ['put', 'before', 'not-sent'],
    ['write', 'after', 'not-sent'],
    ['run', 'before', 'unknown'],
  ])('a line lost at %s, %s it, ends as not sent, and Retry sends it once', async ([method, when, state]) => {
    const engine = await openEngine();
    const cut = hello();
    const request = cut.request(sshConnection);
    await loseLine(engine, method, when);
    const lost = await engine.calls.submit(request);
    expect(lost.state).toBe(state);
    await engine.submissions.settleAll();
    expect(await history(engine)).toMatchObject([{ state: 'not-sent' }]);

    // A condor_submit that was only slow to start finds the way barred.
    const session = await engine.sessions.open(sshConnection);
    if (state === 'unknown') await runGuarded(session, `/home/alice/.perch/${request.token}`, condorSubmit);
    const token = randomUUID();
    await waitFor(engine, again(engine, lost, { token }));
    expect(await history(engine)).toMatchObject([{ id: lost.id, state: 'finished', resubmits: null }]);
    expect(jobsInPool(request.token, token)).toHaveLength(1);
    expect(cut.read('out.txt')).toBe('hello\n');
    expect(existsSync(rootOnDisk(request.token))).toBe(false);
  });

  test.for([
    ['its outcome', []],
    ['the event log', ['guard/outcome']],
    ['the scheduler', ['guard/outcome', 'events.log']],
  ])('a line lost after condor_submit is settled from %s', async ([, missing]) => {
    const engine = await openEngine();
    const request = hello('hold = true').request(sshConnection);
    await loseLine(engine, 'run', 'after');
    expect((await engine.calls.submit(request)).state).toBe('unknown');
    for (const name of missing) rmSync(`${rootOnDisk(request.token)}/${name}`);

    await engine.submissions.settleAll();
    const [settled] = await history(engine);
    const ids = jobsInPool(request.token);
    await (await engine.sessions.open(sshConnection)).condor('condor_rm', ids);
    expect(settled).toMatchObject({ state: 'submitted', failure: null });
    expect(ids).toEqual([`${settled.cluster}.0`]);
  });

  test('a fetch that loses the line goes on, and leaves no partial file', async () => {
    const engine = await openEngine();
    const cut = hello();
    await loseLine(engine, 'get', 'after');
    expect(await run(engine, cut.request(sshConnection))).toMatchObject({ state: 'finished', setAside: null });
    expect(cut.list()).toEqual(['job.sub', 'out.txt', 'run.sh']);
  });
});

describe.skipIf(noPool)('after a restart', () => {
  async function submitAndQuit(connection, request) {
    const engine = await testEngine({ answers: ['alice-password'] });
    const { id } = await engine.submissions.submitTo(connection, request);
    await engine.close();
    return { id, engine: await openEngine({ home: engine.home }) };
  }

  test.for(['ssh', 'local'])('the watcher brings results home over %s', async (kind) => {
    const connection = kind === 'ssh' ? sshConnection : localConnection;
    const slow = job('sleep 2; echo late', 'output = out.txt\nqueue');
    const { id, engine } = await submitAndQuit(connection, slow.request(connection));
    engine.submissions.loop.watch();
    await expect
      .poll(() => engine.events.findLast(({ name }) => name === 'submissionChanged')?.payload, { timeout: 120_000 })
      .toMatchObject({ id, state: 'finished' });
    expect(slow.read('out.txt')).toBe('late\n');
    expect(engine.prompts).toEqual([]);
  });

  test('the watcher asks for no password, and goes on once the user has logged in', async () => {
    const connection = { ...sshConnection, name: 'By password', keyFile: undefined };
    const { engine } = await submitAndQuit(connection, hello().request(connection));
    engine.submissions.loop.watch();
    await expect.poll(() => engine.events.some(({ payload }) => payload.state?.status === 'disconnected')).toBe(true);
    expect(engine.prompts).toEqual([]);

    engine.host.ask = async () => ({ text: 'alice-password', remember: false });
    await engine.sessions.open(connection);
    await expect.poll(() => history(engine), { timeout: 120_000 }).toMatchObject([{ state: 'finished' }]);
  });
});
