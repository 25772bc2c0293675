import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { SshTransport } from '../../electron/engine/transport/ssh/ssh-transport.ts';
import { logInWithSystemSsh } from '../../electron/engine/transport/system-ssh/log-in.ts';
import { localConnection, sshConnection } from '../support/engine.ts';
import { startSshd } from '../support/network.ts';
import { startScheduler } from '../support/scheduler.ts';
import { configureSsh } from '../support/system-ssh.ts';
import { jobFolder, noPool } from '../support/testbed.ts';
import { job, jobsInPool, openEngine, run } from './submissions/support.ts';

/** A connection whose account has these files in its home folder. */
async function withProfile(user, files) {
  const { port, stop } = await startSshd([`SetEnv=HOME=${jobFolder(files)}`]);
  onTestFinished(stop);
  return { ...sshConnection, name: 'Other', port, user };
}

describe.skipIf(noPool)('access points', () => {
  test('runs a job for a user of tcsh whose profile talks', async () => {
    const connection = await withProfile('carol', {
      '.tcshrc': 'echo "Disk 99% full!"\nset backslash_quote noclobber\n',
    });
    const engine = await openEngine();
    await engine.calls.saveConnection({ connection });
    const { path, request } = job('echo "$1" >"it\'s !done"', 'arguments = wow!\nqueue');
    expect(await run(engine, request(connection))).toMatchObject({ state: 'finished', counts: { succeeded: 1 } });
    expect(readFileSync(path("it's !done"), 'utf8')).toBe('wow!\n');
  });

  test.each([
    ['alice', { '.bashrc': 'echo Goodbye; exit\n' }],
    ['carol', { '.tcshrc': 'exec /bin/true\n' }],
  ])('says what to do when the profile of %s never comes to the command', async (user, files) => {
    const { calls } = await openEngine();
    await expect(calls.testConnection(await withProfile(user, files))).rejects.toThrow('only in a terminal');
  });

  test('gives up on a profile that waits for an answer', async () => {
    const connection = await withProfile('alice', { '.bashrc': 'printf "Which project? "; read project\n' });
    configureSsh([`IdentityFile ${connection.keyFile}`, 'StrictHostKeyChecking accept-new']);
    const line = await logInWithSystemSsh(connection, expect.unreachable, false);
    await expect(SshTransport.start(line, 1000)).rejects.toMatchObject({ code: 'shell-stuck' });
  });

  test('lists the schedulers, and works with the one that is named', async () => {
    const { name: scheduler, stop } = await startScheduler();
    onTestFinished(stop);
    const connection = { ...sshConnection, name: 'Second', scheduler };
    const engine = await openEngine();
    await engine.calls.saveConnection({ connection });
    expect(await engine.calls.listSchedulers(sshConnection)).toContainEqual({ name: scheduler, machine: 'localhost' });

    const { read, request } = job('echo ran', 'output = out\nqueue');
    const sent = request(connection);
    const { cluster } = await run(engine, sent);
    expect([read('out'), jobsInPool(sent.token)]).toEqual(['ran\n', []]);
    const { condor, submitter } = await engine.sessions.open(connection);
    expect(submitter.config.MAX_JOBS_PER_SUBMISSION).toBe('77');
    const tokens = async (tool) => (await condor(tool, [`${cluster}`, '-af', 'PerchToken'])).stdout;
    expect((await tokens('condor_q')) + (await tokens('condor_history'))).toContain(sent.token);

    const absent = { ...localConnection, name: 'Absent', scheduler: 'absent@localhost' };
    await engine.calls.saveConnection({ connection: absent });
    await expect(engine.calls.testConnection(absent)).rejects.toMatchObject({ code: 'scheduler-unknown' });
    expect(await engine.calls.submit(request(absent))).toMatchObject({ failure: { code: 'scheduler-unknown' } });
  });

  // Only a scheduler on Windows stores passwords, so the most that this one can show is a refusal.
  test('gives condor_store_cred the password by its input alone, and tells of a refusal', async () => {
    const engine = await openEngine({ answers: ['s3cret phrase'] });
    const connection = await withProfile('alice', { '.bashrc': 'PATH=$PATH:/usr/sbin\n' });
    await engine.calls.saveConnection({ connection });
    const { id } = await run(engine, job('', 'queue').request(connection));
    const runs = vi.spyOn((await engine.sessions.open(connection)).transport, 'run');
    const failure = await engine.calls.storeCredential(id).catch((error) => error);
    expect(failure).toMatchObject({ code: 'credential-refused', detail: expect.stringContaining('Operation failed') });
    expect(runs.mock.calls).toEqual([['condor_store_cred', ['add-pwd', '-i', '-'], { stdin: 's3cret phrase' }]]);
    expect(JSON.stringify([failure, engine.events])).not.toContain('s3cret');
  });
});
