import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Logins } from '../../electron/engine/connections/logins.ts';
import { Sessions } from '../../electron/engine/connections/sessions.ts';
import { openDatabase } from '../../electron/engine/store/database.ts';
import { sshConnection, testEngine } from '../support/engine.ts';
import { testHost } from '../support/host.ts';
import { freePort, makeKey, startProxy, startSshd } from '../support/network.ts';
import { CODES, sshUser, startAgent, startTwoFactorSshd } from '../support/ssh-user.ts';
import { noPool, testbed } from '../support/testbed.ts';

async function lasting(starting) {
  const thing = await starting;
  onTestFinished(async () => void (await (thing.stop ?? thing.close)()));
  return thing;
}

const start = (options) => lasting(testEngine(options));
const at = ({ port }, changes = {}) => ({ ...sshConnection, name: 'Other', port, keyFile: undefined, ...changes });
const taking = (...keys) => [`AuthorizedKeysFile=${keys.map((key) => `${key}.pub`).join(' ')}`, 'StrictModes=no'];
const codeOf = (promise) => promise.then(() => 'connected').catch(({ code }) => code);
const asked = ({ prompts }) => prompts.filter(({ kind }) => kind === 'secret').map(({ label }) => label.slice(0, 10));
const lock = (key) => execFileSync('ssh-keygen', ['-q', '-p', '-P', '', '-N', 'sesame', '-f', key]);

describe.skipIf(noPool)('keys', () => {
  test.each(['ed25519', 'ecdsa', 'rsa'])('an agent signs with %s, which spares the passphrase', async (type) => {
    const key = makeKey({ type });
    const server = await lasting(startSshd(taking(key)));
    const agent = await lasting(startAgent([makeKey(), key]));
    lock(key);
    const engine = await start(sshUser({}, agent));
    for (const keyFile of [undefined, key, `${key}.pub`]) {
      expect(await codeOf(engine.sessions.open(at(server, { keyFile })))).toBe('connected');
    }
    expect(asked(engine)).toEqual([]);
    expect(await codeOf(engine.sessions.open(at(server, { passwordOnly: true })))).toBe('cancelled');

    const withoutAgent = await start({ answers: ['sesame'] });
    expect(await codeOf(withoutAgent.sessions.open(at(server, { keyFile: key })))).toBe('connected');
  });

  test('more keys than a server will try, an agent that declines and one that is gone lead to the password', async () => {
    const key = makeKey();
    const server = await lasting(startSshd([...taking(key), 'MaxAuthTries=3']));
    const crowded = await lasting(startAgent([makeKey(), makeKey(), makeKey(), makeKey()]));
    const declining = await lasting(startAgent([key], ['-c']));
    for (const agent of [crowded, declining, { socket: `${key}.absent` }]) {
      const engine = await start({ ...sshUser({}, agent), answers: ['alice-password'] });
      expect([await codeOf(engine.sessions.open(at(server))), asked(engine)]).toEqual(['connected', ['Password']]);
    }
  });

  test('of the usual key files, only one that the server would take is unlocked', async () => {
    const [useless, useful] = [makeKey({ passphrase: 'other' }), makeKey({ type: 'ecdsa', passphrase: 'sesame' })];
    const server = await lasting(startSshd([...taking(useful), 'PasswordAuthentication=no']));
    const user = sshUser({ id_ed25519: readFileSync(useless), id_ecdsa: readFileSync(useful), id_rsa: 'no key' });
    const engine = await start({ ...user, answers: ['sesame'] });
    await engine.calls.testConnection(at(server));
    expect(engine.prompts.slice(1)).toMatchObject([{ title: 'Unlock the key id_ecdsa' }]);
    rmSync(join(user.folder, 'id_ecdsa'));
    expect(await codeOf(engine.calls.testConnection(at(server)))).toBe('key-refused');
  });
});

describe.skipIf(noPool)('a second factor', () => {
  test('is asked once from Test to a change of name, is never kept, and is not asked for in the background', async () => {
    const proxy = await lasting(startProxy((await lasting(startTwoFactorSshd())).port));
    const connection = at(proxy);
    const keychain = new Map();
    const engine = await start({ answers: ['alice-password', '000000', ...CODES], keychain });
    const { calls, sessions } = engine;
    await calls.testConnection(connection);
    await calls.saveConnection({ connection: { ...connection, name: 'First' } });
    await Promise.all([
      calls.connect('First'),
      calls.refreshPool('First'),
      calls.testConnection(engine.connections.get('First')),
    ]);
    await calls.saveConnection({ connection, replaces: 'First' });
    await calls.connect('Other');
    await calls.listSchedulers({ ...connection, name: 'Not saved' });
    expect(asked(engine)).toEqual(['Password', 'One-time p', 'One-time p']);
    expect([...keychain.values()]).toEqual(['alice-password']);
    for (const file of readdirSync(engine.home, { withFileTypes: true }).filter((entry) => entry.isFile())) {
      expect(readFileSync(join(engine.home, file.name), 'latin1')).not.toContain('alice-password');
    }

    proxy.cut();
    await expect.poll(() => sessions.peek(connection)).toBeUndefined();
    // A login that was begun would end otherwise.
    proxy.isSilent = true;
    const restarted = await start({ home: engine.home, keychain });
    for (const each of [engine, restarted])
      expect(await codeOf(each.calls.refreshPoolQuietly('Other'))).toBe('login-needed');
    proxy.isSilent = false;
    await Promise.all([calls.connect('Other'), calls.connect('Other'), calls.refreshPool('Other')]);
    expect(asked(engine).slice(3)).toEqual(['One-time p']);
  });

  test.each(['ed25519', 'rsa'])('follows an %s key, and three wrong codes end the login', async (type) => {
    const key = makeKey({ type });
    const settings = [...taking(key), 'AuthenticationMethods=publickey,keyboard-interactive'];
    const connection = at(await lasting(startTwoFactorSshd(settings, { password: false })), { keyFile: key });
    const { calls } = await start({ answers: ['1', '2', '3', CODES[0]] });
    expect(await codeOf(calls.testConnection(connection))).toBe('wrong-code');
    expect(await codeOf(calls.testConnection(connection))).toBe('connected');
  });

  test('may take longer to type than either side waits', async () => {
    const server = await lasting(startTwoFactorSshd(['LoginGraceTime=2'], { password: false }));
    // sshd adds up to four seconds to its grace time.
    const host = testHost({ answers: ({ kind }) => sleep(kind === 'secret' ? 6500 : 0, { text: CODES[0] }) });
    const sessions = new Sessions(
      host,
      new Logins(host, openDatabase(host.home), [], { replyMs: 5000, keepAliveMs: 5000 }),
    );
    onTestFinished(() => sessions.close());
    await sessions.open(at(server));
    expect(asked(host)).toHaveLength(1);
  });
});

describe.skipIf(noPool)('the way there', () => {
  test('a host of the config is reached through two jump hosts, and is lost with them', async () => {
    const proxy = await lasting(startProxy(testbed.port));
    const [jump, target] = [await lasting(startSshd()), await lasting(startSshd())];
    const user = sshUser({
      config: 'Include conf.d/*\nHost gate inner lab\n  HostName 127.0.0.1\n',
      'conf.d/lab': `Host lab\n User alice\n Port ${target.port}\n ProxyJump gate,bob@inner:${jump.port}\n IdentityFile "~/my key"
Host gate\n User alice\n Port ${proxy.port}\n IdentityFile "~/my key"\n`,
    });
    copyFileSync(testbed.keyFile, join(user.folder, 'my key'));
    const engine = await start({ ...user, answers: ['bob-password'] });
    const [{ alias, port }] = await engine.calls.configuredHosts();
    const connection = at({ port }, { host: alias });
    expect((await engine.sessions.open(connection)).submitter.owner).toBe('alice');
    const [first, second, third] = [proxy, jump, target].map((server) => ({ host: `127.0.0.1:${server.port}` }));
    expect(engine.prompts).toMatchObject([first, second, { title: 'Log in to 127.0.0.1 as bob' }, third]);

    proxy.cut();
    await expect.poll(() => engine.events.at(-1).payload.state.status).toBe('lost');
    await engine.sessions.open(connection, { quiet: true });
    const beyond = at({ port: await freePort() }, { jump: 'gate' });
    expect(await codeOf(engine.calls.testConnection(beyond))).toBe('jump-failed');
  });

  test('known_hosts vouches for a key, hashed or not, and refuses a changed or revoked one', async () => {
    const [hostKey, other] = [makeKey({ type: 'ecdsa' }), makeKey({ type: 'ecdsa' })];
    const server = await lasting(startSshd([`HostKey=${makeKey()}`, `HostKey=${hostKey}`]));
    const user = sshUser();
    const engine = await start({ ...user, answers: () => undefined });
    const file = join(user.folder, 'known_hosts');
    const line = (names, key) => `${names} ${readFileSync(`${key}.pub`, 'utf8')}`;
    const tryWith = (text, { hashed = false } = {}) => {
      writeFileSync(file, text);
      if (hashed) execFileSync('ssh-keygen', ['-H', '-f', file], { stdio: 'ignore' });
      expect(readFileSync(file, 'utf8').startsWith('|1|')).toBe(hashed);
      return codeOf(engine.calls.testConnection(at(server, { keyFile: testbed.keyFile })));
    };
    const name = `[127.0.0.1]:${server.port}`;
    expect(await tryWith(line(`ap,${name}`, hostKey), { hashed: true })).toBe('connected');
    expect(await tryWith(`\ufeff${line('[127.0.0.?]:*', hostKey).replace('\n', '\r\n')}`)).toBe('connected');
    expect(await tryWith(line(name, other), { hashed: true })).toBe('known-host-changed');
    expect(await tryWith(line(name, other) + line(name, hostKey) + line('@revoked *', hostKey))).toBe(
      'host-key-revoked',
    );
    expect(engine.prompts).toEqual([]);
    expect(await tryWith(line('127.0.0.1', hostKey) + line(`*,!${name}`, hostKey))).toBe('cancelled');
  });

  test('after sleep, a dead line is found without waiting for the keep-alive, and a live one is kept', async () => {
    const proxy = await lasting(startProxy(testbed.port));
    const host = testHost();
    const sessions = new Sessions(
      host,
      new Logins(host, openDatabase(host.home), [], { replyMs: 6000, keepAliveMs: 1e6 }),
    );
    onTestFinished(() => [sessions.close(), vi.useRealTimers()]);
    const dead = { ...sshConnection, port: proxy.port };
    await Promise.all([sessions.open(dead), sessions.open(sshConnection)]);
    proxy.isSilent = true;
    vi.setSystemTime(Date.now() + 3_600_000);
    await expect.poll(() => sessions.peek(dead), { timeout: 30_000 }).toBeUndefined();
    expect(sessions.peek(sshConnection)).toBeDefined();
  });
});
