import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { defaultConnectionOf, withJobDefaults } from '../../core/presets/presets.ts';
import { createEngine } from '../../electron/engine/engine.ts';
import { personal } from '../../electron/engine/presets/calls.ts';
import { parseSiteFile } from '../../electron/engine/presets/parse.ts';
import { readSiteFile, siteFilePath } from '../../electron/engine/presets/read.ts';
import { siteFileText } from '../../electron/engine/presets/export.ts';
import { testHost } from '../support/host.ts';

const scratch = mkdtempSync(join(tmpdir(), 'perch-site-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const manual = readFileSync(join(import.meta.dirname, '../../docs/site-file.md'), 'utf8');
const example = /```yaml\r?\n([^]*?)```/.exec(manual)[1].replaceAll('\r', '');
const PUBLIC_KEY = Buffer.from(`\0\0\0\x0bssh-ed25519\0\0\0\x20${'k'.repeat(32)}`).toString('base64');

function fileWith(content) {
  const path = join(mkdtempSync(join(scratch, 'file-')), 'site.yaml');
  writeFileSync(path, content);
  return path;
}

/** One start of Perch for the user "dana". */
async function started(home, content, work) {
  const ssh = { home, user: 'dana', folder: home, agents: async () => [] };
  const engine = await createEngine(testHost({ home, ssh, siteFile: fileWith(content) }));
  return work(engine.calls).finally(() => engine.close());
}

describe('reading', () => {
  test('it is under ProgramData on Windows, and under /etc elsewhere', () => {
    expect(siteFilePath('win32', { ProgramData: 'D:\\Data' })).toBe('D:\\Data\\Perch\\site.yaml');
    expect(siteFilePath('linux', {})).toBe('/etc/perch/site.yaml');
    expect(siteFilePath('win32', { PERCH_SITE_FILE: '\\\\server\\it\\a.yaml' })).toBe('\\\\server\\it\\a.yaml');
  });

  test('the manual’s example reads cleanly, however it is saved', async () => {
    const { presets, problems } = parseSiteFile(example);
    expect(problems).toEqual([]);
    expect(personal(presets.connections[0], 'DLee', 'win32')).toEqual({
      kind: 'ssh',
      name: 'Engineering',
      host: 'ap.example.org',
      port: 22,
      user: 'dlee',
      passwordOnly: true,
      mappings: [{ local: 'S:\\', remote: '/shared/projects' }],
    });
    expect(personal(presets.connections[0], 'DLee', 'linux')).toMatchObject({ user: 'DLee', mappings: undefined });
    const notepad = `\uFEFF${example.replaceAll('\n', '\r\n')}`;
    for (const bytes of [Buffer.from(notepad), Buffer.from(notepad, 'utf16le')]) {
      expect(await readSiteFile(fileWith(bytes))).toMatchObject({ presets, problems: [] });
    }
  });

  test.each([
    ['login: password', 'port: 70000', 'error', 8, /“port” must be a number/, 1],
    ['host: ap.example.org', 'hots: ap.example.org', 'error', 6, /“host” is missing/, 1],
    ['host: ap.example.org', 'host: -oProxyCommand=x', 'error', 7, /must be a name alone/, 1],
    ['login: password', 'jump: me:hunter2@gate', 'error', 8, /“jump” must be/, 1],
    ['login: password', 'password: hunter2', 'error', 8, /never used/, 2],
    ['helpLink:', 'help_link:', 'error', 3, /Did you mean “helpLink”/, 2],
    ['connections:', 'conections:', 'error', 5, /Did you mean “connections”/, 0],
    ['login: password', 'prot: 2222', 'error', 8, /Did you mean “port”/, 2],
    ['login: password', 'username: dana', 'error', 8, /Did you mean “user”/, 2],
    ['login: password', 'colour: {a: b}', 'error', 8, /does not know “colour”.* keys here are name, /, 2],
    ['https://', 'file://', 'error', 3, /must start with https/, 2],
    ['https://', 'https://me:hunter2@', 'error', 3, /no user name or password/, 2],
    ['S:\\', '"S:\\temp"', 'error', 10, /leave the quotes out/, 2],
    ['S:\\', 'projects', 'error', 10, /both folders in full/, 2],
    ['name: This computer', 'name: ENGINEERING', 'error', 12, /same name/, 1],
    [/SHA256:\S+/, PUBLIC_KEY.slice(0, -8), 'error', 17, /whole public key/, 2],
    ['      queue', '      environment = "PASSWORD=hunter2"\n      queue', 'warning', 22, /secret/, 2],
    ['text: |', 'text:', 'warning', 22, /no queue line/, 2],
    ['request_memory = 2 GB', 'include command : x', 'error', 34, /name = value/, 2],
    ['    login: password', '\tlogin: hunter2', 'error', 8, /spaces, not tabs/, 0],
    ['version: 1', 'version: 2', 'error', undefined, /newer Perch/, 0],
    ['version: 1', '', 'error', undefined, /needs the line/, 0],
    ['login: password', 'login: *x', 'error', undefined, /single quotes/, 0],
  ])('%s written as %s is reported', (old, written, severity, line, message, connections) => {
    const { presets, problems } = parseSiteFile(example.replace(old, written));
    expect(problems[0]).toEqual({ severity, line, message: expect.stringMatching(message) });
    expect(presets.connections).toHaveLength(connections);
    expect(JSON.stringify([problems, presets.connections, presets.helpLink])).not.toContain('hunter2');
  });

  test('a faulty default connection does not make another pool the default', () => {
    const { presets } = parseSiteFile('version: 1\nconnections:\n- {name: A, port: x}\n- {name: B, host: b}');
    expect(presets.connections).toHaveLength(1);
    expect(defaultConnectionOf(presets)).toBeUndefined();
  });

  test('no file is no problem, and one that can’t be read is', async () => {
    expect(await readSiteFile(join(scratch, 'none.yaml'))).toMatchObject({ exists: false, problems: [] });
    const faultOf = async (path) => (await readSiteFile(path)).problems[0].message;
    expect(await faultOf(scratch)).toMatch(/is a folder/);
    expect(await faultOf(fileWith('#'.repeat(600_000)))).toMatch(/may be 512 KB/);
    expect(await faultOf(fileWith(Buffer.from('version: 1\nname: Düren', 'latin1')))).toMatch(/ANSI/);
  });

  test('no slip of the hand makes it throw', () => {
    const slip = fc.tuple(
      fc.nat(example.length),
      fc.nat(30),
      fc.constantFrom('', ...'-:[]{}*&!|>?"\n', '\n- ', ': []'),
    );
    const slipped = (text, [at, length, typed]) => text.slice(0, at) + typed + text.slice(at + length);
    fc.assert(
      fc.property(fc.array(slip, { maxLength: 3 }), (slips) => {
        const { presets, problems } = parseSiteFile(slips.reduce(slipped, example));
        for (const { message } of problems) expect(message).toMatch(/[.?]$/);
        for (const { name } of [...presets.connections, ...presets.templates]) expect(name).toMatch(/\S/);
      }),
      { seed: 8, numRuns: 400 },
    );
  });

  test('the site’s lines win over a new job’s, and a template’s over the site’s', () => {
    const job = 'Request_Memory = 8 GB\nqueue\n';
    const defaults = 'request_memory = 2 GB\n+Team = "cfd"';
    expect(withJobDefaults(job, defaults, 'site')).toMatch(/^Request_Memory = 2 GB\n+\+Team = "cfd"\n+queue\n$/);
    expect(withJobDefaults(job, defaults, 'job')).toMatch(/^Request_Memory = 8 GB\n+\+Team = "cfd"\n+queue\n$/);
  });
});

test('the site’s changes reach a saved connection, and the user’s own outlast them', async () => {
  const home = mkdtempSync(join(scratch, 'home-'));
  const mapping = (name) => ({ local: join(scratch, name), remote: `/${name}` });
  const site = (host, folder) =>
    JSON.stringify({
      version: 1,
      connections: [{ name: 'Pool', host, user: '{user}@corp', mappings: [mapping(folder)] }],
    });
  const list = (calls) => calls.listConnections();

  await started(home, site('old.example.test', 'old'), async (calls) => {
    const [saved] = await list(calls);
    expect(saved.user).toBe('dana@corp');
    const connection = { ...saved, user: 'dlee', mappings: [...saved.mappings, mapping('own')] };
    await calls.saveConnection({ connection, replaces: 'Pool' });
  });
  const moved = site('new.example.test', 'new');
  const followed = [{ host: 'new.example.test', user: 'dlee', mappings: [mapping('own'), mapping('new')] }];
  expect(await started(home, moved, list)).toMatchObject(followed);
  expect(await started(home, 'broken: [', list)).toMatchObject(followed);

  await started(home, moved, (calls) => calls.removeConnection('Pool'));
  await started(home, site('third.example.test', 'new'), async (calls) => {
    expect(await list(calls)).toEqual([]);
    await calls.restoreSiteConnections();
    expect(await list(calls)).toMatchObject([{ host: 'third.example.test' }]);
  });
});

describe('exporting', () => {
  test('what is written is read back the same', () => {
    const { presets } = parseSiteFile(example);
    const awkward = { name: 'no: #1', description: "'*", text: 'a = "x: \\t"\n\t# b \n---\nqueue\n' };
    presets.templates.push(awkward);
    expect(parseSiteFile(siteFileText(presets)).presets).toEqual(presets);
  });

  test('it spells out the SSH config, and leaves out what is personal or secret', async () => {
    const home = mkdtempSync(join(scratch, 'home-'));
    const path = join(home, 'exported.yaml');
    writeFileSync(join(home, 'config'), 'Host ap\n HostName ap.example.test\n ProxyJump dana@gate.example.test:2222\n');
    writeFileSync(join(home, 'known_hosts'), `ap.example.test ssh-ed25519 ${PUBLIC_KEY}\n`);
    await started(home, 'version: 1', async (calls) => {
      const connection = { kind: 'ssh', name: 'Pool', host: 'ap', port: 22, user: 'dana', keyFile: '/keys/dana' };
      await calls.saveConnection({ connection });
      const templates = [{ name: 'Mine', description: '', text: 'environment = "API_KEY=abc"\nqueue' }];
      await calls.remember({ name: 'templates', json: JSON.stringify(templates) });
      await expect(calls.exportSiteFile({ path })).rejects.toThrow(/“Mine” seems to hold/);
      await expect(calls.exportSiteFile({ path, templates: [], helpLink: 'wiki' })).rejects.toThrow(/must start with/);
      expect(existsSync(path)).toBe(false);
      expect(await calls.exportSiteFile({ path, templates: [] })).toEqual([
        expect.stringContaining('host key of gate.example.test:2222'),
      ]);
    });
    expect(readFileSync(path, 'utf8')).not.toContain('dana');
    const { presets } = await readSiteFile(path);
    expect(presets.connections).toMatchObject([{ host: 'ap.example.test', jump: 'gate.example.test:2222' }]);
    const asPublicKey = `version: 1\nhostKeys:\n- host: ap.example.test\n  key: ssh-ed25519 ${PUBLIC_KEY} root@ap`;
    expect(presets.hostKeys).toHaveLength(1);
    expect(presets.hostKeys).toEqual(parseSiteFile(asPublicKey).presets.hostKeys);
  });
});
