import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Logins } from '../../electron/engine/connections/logins.ts';
import { Sessions } from '../../electron/engine/connections/sessions.ts';
import { openDatabase } from '../../electron/engine/store/database.ts';
import { localConnection, sshConnection, testEngine } from '../support/engine.ts';
import { testHost } from '../support/host.ts';
import { freePort, makeKey, startProxy, startSshd } from '../support/network.ts';
import { jobFolder, noPool, testbed } from '../support/testbed.ts';

async function start(options) {
  const engine = await testEngine(options);
  onTestFinished(() => engine.close());
  return engine;
}

async function serverWith(settings, changes = {}) {
  const { port, stop } = await startSshd(settings);
  onTestFinished(stop);
  return { ...sshConnection, name: 'Other', port, ...changes };
}

const codeOf = (promise) => promise.then(() => 'no failure').catch(({ code }) => code);
const secretsAsked = ({ prompts }) => prompts.filter(({ kind }) => kind === 'secret');

describe.skipIf(noPool)('logging in', () => {
  test.each([
    ['password', []],
    ['keyboard-interactive', ['KbdInteractiveAuthentication=yes', 'PasswordAuthentication=no']],
  ])('by %s asks again after a mistake, and remembers only what worked', async (_, settings) => {
    const connection = await serverWith(settings, { keyFile: undefined });
    const keychain = new Map();
    const first = await start({ answers: ['mistake', 'alice-password'], keychain });
    await first.calls.saveConnection({ connection });
    expect(await codeOf(first.calls.refreshPoolQuietly('Other'))).toBe('login-needed');
    await first.calls.connect('Other');
    expect(secretsAsked(first).map(({ retry }) => retry)).toEqual([false, true]);
    expect([...keychain.values()]).toEqual(['alice-password']);

    const second = await start({ home: first.home, keychain });
    await second.calls.refreshPoolQuietly('Other');
    expect(second.prompts).toEqual([]);
    await second.calls.removeConnection('Other');
    expect([keychain.size, await second.calls.trustedHostKey(connection)]).toEqual([0, undefined]);
  });

  test('gives up after three wrong passwords, and on Cancel', async () => {
    const connection = await serverWith(['UsePAM=no'], { keyFile: undefined });
    const { calls } = await start({ answers: ['a', 'b', 'c'] });
    expect(await codeOf(calls.testConnection(connection))).toBe('wrong-password');
    expect(await codeOf(calls.testConnection(connection))).toBe('cancelled');
  });

  test('outlasts a server that tires of waiting for the user', async () => {
    const connection = await serverWith(['LoginGraceTime=1'], { keyFile: undefined });
    const answer = { text: 'alice-password', remember: false };
    // sshd adds up to four seconds to its grace time.
    const engine = await start({ answers: ({ kind }) => sleep(kind === 'secret' ? 5500 : 0, answer) });
    await engine.sessions.open(connection);
    expect(secretsAsked(engine)).toHaveLength(1);
  });

  test('unlocks a key, and tells what is wrong with others', async () => {
    const keyFile = makeKey({ passphrase: 'open sésame' });
    const connection = await serverWith([`AuthorizedKeysFile=${keyFile}.pub`, 'StrictModes=no'], { keyFile });
    const { calls } = await start({ answers: ['mistake', 'open sésame'] });
    expect((await calls.testConnection(connection)).submitter.owner).toBe('alice');
    const withKey = (file) => codeOf(calls.testConnection({ ...connection, keyFile: file }));
    expect(await withKey(testbed.keyFile)).toBe('key-refused');
    for (const file of [`${keyFile}.pub`, `${keyFile}.absent`, import.meta.filename]) {
      expect(await withKey(file)).toBe('key-unreadable');
    }
  });

  test('confirms a host key once, keeps to it, and refuses a changed one until it is forgotten', async () => {
    const [original, other] = [makeKey({ type: 'ecdsa' }), makeKey()];
    const connection = { ...sshConnection, port: await freePort() };
    const { calls, prompts } = await start();
    const tryServer = async (...keys) => {
      const server = await startSshd(
        keys.map((key) => `HostKey=${key}`),
        connection.port,
      );
      return codeOf(calls.testConnection(connection)).finally(server.stop);
    };
    expect([await tryServer(original), await tryServer(other, original)]).toEqual(['no failure', 'no failure']);
    expect(await tryServer(other)).toBe('host-key-changed');
    const [, fingerprint] = execFileSync('ssh-keygen', ['-lf', original], { encoding: 'utf8' }).split(' ');
    expect(prompts).toMatchObject([{ fingerprint }]);
    await calls.forgetHostKey(connection);
    expect([await tryServer(other), prompts.length]).toEqual(['no failure', 2]);
  });

  test('does not trust a host key that the user declines', async () => {
    const connection = await serverWith([]);
    const { calls } = await start({ answers: () => undefined });
    expect(await codeOf(calls.testConnection(connection))).toBe('cancelled');
    expect(await calls.trustedHostKey(connection)).toBeUndefined();
  });
});

describe.skipIf(noPool)('what can be wrong', () => {
  test('a closed port, and no HTCondor', async () => {
    const { calls } = await start();
    expect(await codeOf(calls.testConnection({ ...sshConnection, port: await freePort() }))).toBe('connection-refused');
    for (const connection of [sshConnection, localConnection]) {
      expect(await codeOf(calls.testConnection({ ...connection, condorFolder: jobFolder() }))).toBe('condor-missing');
    }
  });

  test('HTCondor installed but not running, or without its configuration', async () => {
    const stopped = `SetEnv=_CONDOR_SCHEDD_ADDRESS_FILE=/absent _CONDOR_SCHEDD_DAEMON_AD_FILE=/absent _CONDOR_COLLECTOR_HOST=127.0.0.1:${await freePort()}`;
    const connection = await serverWith([stopped]);
    const { calls, home } = await start();
    expect(await codeOf(calls.testConnection(connection))).toBe('no-scheduler');
    await calls.saveConnection({ connection });
    expect(await codeOf(calls.refreshPool('Other'))).toBe('no-collector');
    expect(readdirSync(join(home, 'pools'))).toEqual([]);
    const unconfigured = await serverWith(['SetEnv=CONDOR_CONFIG=/absent']);
    expect(await codeOf(calls.testConnection(unconfigured))).toBe('condor-unconfigured');
  });

  test.each(['cut', 'silent'])('a %s line fails every call, and can be opened again', async (fault) => {
    const proxy = await startProxy(testbed.port);
    const host = testHost();
    const sessions = new Sessions(
      host,
      new Logins(host, openDatabase(host.home), [], { replyMs: 4000, keepAliveMs: 500 }),
    );
    onTestFinished(() => [sessions.close(), proxy.close()]);
    const connection = { ...sshConnection, port: proxy.port };
    const { transport } = await sessions.open(connection);
    const folder = jobFolder({ large: '' });
    truncateSync(`${folder}/large`, 200e6);
    const onProgress = () => (fault === 'cut' ? proxy.cut() : (proxy.isSilent = true));
    const calls = [
      transport.put(`${folder}/large`, `${folder}/up`, { onProgress }),
      transport.get(`${folder}/large`, `${folder}/down`),
      ...Array.from({ length: 10 }, () => transport.run('sleep', ['8'])),
    ];
    expect(new Set(await Promise.all(calls.map(codeOf)))).toEqual(new Set(['connection-lost']));
    expect(await codeOf(transport.stat(folder))).toBe('connection-lost');
    expect(host.events.map(({ payload }) => payload.state.status)).toEqual(['connecting', 'connected', 'lost']);
    if (fault === 'silent') expect(await codeOf(sessions.open(connection))).toBe('host-unreachable');
    proxy.isSilent = false;
    expect((await (await sessions.open(connection)).transport.stat(folder)).kind).toBe('folder');
  });
});

test.skipIf(noPool).each(['Test pool', 'This computer'])('%s keeps one snapshot, to read offline', async (name) => {
  const { calls, home, connections } = await start();
  expect((await calls.testConnection(connections.get(name))).machines).toBeGreaterThanOrEqual(4);
  await calls.refreshPool(name);
  const snapshot = await calls.refreshPool(name);
  expect(readdirSync(join(home, 'pools'))).toEqual([snapshot.file]);
  expect(readFileSync(join(home, 'pools', snapshot.file), 'utf8')).toContain('Machine = "ws-02.example.test"');

  const later = await start({ home });
  expect([await later.calls.lastPool(name), later.events]).toEqual([snapshot, []]);
  const connection = { ...connections.get(name), name: 'Renamed' };
  await later.calls.saveConnection({ connection, replaces: name });
  expect(await later.calls.lastPool('Renamed')).toEqual(snapshot);
  await later.calls.saveConnection({ connection: { ...connection, condorFolder: '/other' }, replaces: 'Renamed' });
  expect([await later.calls.lastPool('Renamed'), readdirSync(join(home, 'pools'))]).toEqual([undefined, []]);
});
