import { randomBytes } from 'node:crypto';
import { createWriteStream, existsSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { localConnection, sshConnection, testEngine } from '../support/engine.ts';
import { startSshd } from '../support/network.ts';
import { configureSsh } from '../support/system-ssh.ts';
import { jobFolder, noPool } from '../support/testbed.ts';

async function chattyServer() {
  const chatter = 'echo Welcome; printf "no line end"; sh -c "echo grumble >&2"\n';
  const home = jobFolder({ '.bashrc': chatter, '.tcshrc': chatter, banner: 'Notice\n' });
  return startSshd([`SetEnv=HOME=${home}`, `Banner=${home}/banner`]);
}

const kinds = ['local', 'ssh', 'ssh with a chatty profile', 'tcsh with a chatty profile', 'system ssh, chatty'];

describe.skipIf(noPool).each(kinds)('%s', (kind) => {
  const user = kind.includes('tcsh') ? 'carol' : 'alice';
  const systemSsh = kind.includes('system');
  let engine, session, transport, server;
  beforeAll(async () => {
    engine = await testEngine();
    server = kind.includes('chatty') ? await chattyServer() : undefined;
    if (systemSsh) configureSsh([`IdentityFile ${sshConnection.keyFile}`]);
    const remote = { ...sshConnection, port: server?.port ?? sshConnection.port, user, systemSsh };
    session = await engine.sessions.open(kind === 'local' ? localConnection : remote);
    transport = session.transport;
  });
  afterAll(async () => {
    await engine.close();
    await server?.stop();
  });

  test('describes the access point', () => {
    expect(session.submitter).toMatchObject({
      opSys: 'LINUX',
      owner: user,
      config: { JOB_DEFAULT_REQUESTCPUS: '1' },
    });
    expect(session.submitter.version).toMatch(/^\d+\.\d+\.\d+$/);
  });

  test('passes arguments, folder, input, outputs and status exactly', async () => {
    const words = ['', 'a b', "it's", '"q"', '$HOME `x` *', 'C:\\é\\', 'two\nlines', 'a!b', '-n'];
    expect((await transport.run('printf', ['%s|', ...words])).stdout).toBe(`${words.join('|')}|`);
    const cwd = `${jobFolder({ "load case's/x": '' })}/load case's`;
    const result = await transport.run('sh', ['-c', 'pwd; cat; echo oops >&2; exit 3'], { cwd, stdin: 'é' });
    expect(result).toEqual({ status: 3, stdout: `${cwd}\né`, stderr: 'oops\n' });
    expect((await transport.run('no-such-program', [])).status).toBe(127);
    expect((await transport.run('true', [], { cwd: `${cwd}/absent` })).status).toBe(127);
  });

  test('streams output, runs more programs than sshd has channels, and cancels', async () => {
    const file = `${jobFolder()}/out`;
    await transport.run('head', ['-c', '5000000', '/dev/zero'], { stdout: createWriteStream(file) });
    expect(statSync(file).size).toBe(5_000_000);
    const numbers = Array.from({ length: 25 }, (_, number) => `${number}`);
    const results = await Promise.all(
      numbers.map((number) => transport.run('sh', ['-c', `sleep .1; printf ${number}`])),
    );
    expect(results.map(({ stdout }) => stdout)).toEqual(numbers);
    const waiting = transport.run('sleep', ['5'], { signal: AbortSignal.timeout(200) });
    await expect(waiting).rejects.toMatchObject({ code: 'cancelled' });
  });

  test.each([0, 1, 31_000, 31_001, 260_096, 9_000_001])('copies %i bytes there and back', async (bytes) => {
    const folder = jobFolder({ back: 'longer than some' });
    const content = randomBytes(bytes);
    writeFileSync(`${folder}/source`, content);
    let progress = 0;
    await transport.put(`${folder}/source`, `${folder}/é x`, { mode: 0o775, onProgress: (done) => (progress = done) });
    await transport.get(`${folder}/é x`, `${folder}/back`);
    expect(readFileSync(`${folder}/back`).equals(content)).toBe(true);
    expect([statSync(`${folder}/é x`).mode & 0o777, progress]).toEqual([0o775, bytes]);
  });

  test('makes, lists, renames and removes, and follows no link', async () => {
    const outside = jobFolder({ kept: 'kept' });
    const folder = `${jobFolder()}/made`;
    expect([await transport.makeFolder(folder, 0o700), await transport.makeFolder(folder)]).toEqual([true, false]);
    await transport.write(`${folder}/a`, 'new text');
    await transport.write(`${folder}/b`, 'old');
    await transport.rename(`${folder}/a`, `${folder}/b`);
    expect(await text(transport.read(`${folder}/b`, 4))).toBe('text');
    symlinkSync(outside, `${folder}/link`);
    const listed = (await transport.list(folder)).map(({ name, kind }) => `${name} ${kind}`);
    expect(listed.sort()).toEqual(['b file', 'link link']);
    await transport.remove(folder);
    expect([await transport.stat(folder), await transport.list(folder)]).toEqual([undefined, undefined]);
    expect(existsSync(`${outside}/kept`)).toBe(true);
  });

  test('names a missing file, and leaves the destination alone', async () => {
    const folder = jobFolder({ mine: 'mine' });
    const missing = { code: 'file-missing', message: expect.stringContaining(`${folder}/absent`) };
    await expect(transport.get(`${folder}/absent`, `${folder}/mine`)).rejects.toMatchObject(missing);
    await expect(transport.put(`${folder}/absent`, `${folder}/mine`)).rejects.toMatchObject(missing);
    await expect(text(transport.read(`${folder}/absent`))).rejects.toMatchObject(missing);
    expect(readFileSync(`${folder}/mine`, 'utf8')).toBe('mine');
  });

  test('turns a refusal into a sentence, unless it is expected', async () => {
    const options = { cwd: jobFolder(), stdin: 'executable = absent.exe\nqueue\n' };
    const refusal = { code: 'job-refused', message: expect.stringContaining('absent.exe') };
    await expect(session.condor('condor_submit', ['-'], options)).rejects.toMatchObject(refusal);
    expect((await session.condor('condor_submit', ['-'], { ...options, expect: [1] })).status).toBe(1);
  });
});
