import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { chosenConnection } from '../../../electron/cli/connection-options.ts';
import manifest from '../../../package.json' with { type: 'json' };
import { command } from '../../support/command.ts';

const perch = command('electron/cli/main.ts');

function folderWith(files) {
  const cwd = mkdtempSync(join(tmpdir(), 'perch-'));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  return { cwd };
}

test('it tells its version, and how to call it', () => {
  expect(perch(['--version'])).toMatchObject({ status: 0, stdout: `${manifest.version}\n` });
  expect(perch(['submit', '--help'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('--accept-host-key'),
  });
});

test.each([
  ['sumbit a.sub', /no command or file "sumbit"/],
  ['absent.sub', /no command or file "absent.sub"/],
  ['submit a.sub', /Say where to submit/],
  ['submit a.sub --local --ssh a@b', /only one of/],
  ['resubmit last', /not a submission's number/],
  ['history --nonsense', /Unknown option '--nonsense'/],
  ['check a.sub --encoding klingon', /not a code page.*windows-1252/],
  ['set a.sub', /NAME=VALUE is missing/],
])('"perch %s" is a wrong call', (call, message) => {
  const { status, json, stderr } = perch([...call.split(' '), '--json']);
  expect([status, json.error.message]).toEqual([2, expect.stringMatching(message)]);
  expect(stderr).toContain('Usage: perch');
});

test('--ssh takes domain accounts and IPv6, and refuses what is no address', () => {
  expect(chosenConnection({ ssh: 'al@corp@ap' })).toMatchObject({ user: 'al@corp', host: 'ap', port: 22 });
  expect(chosenConnection({ ssh: 'al@[::1]:2222' })).toMatchObject({ host: '::1', port: 2222 });
  expect(() => chosenConnection({ ssh: 'ap' })).toThrow(/USER@HOST/);
  expect(() => chosenConnection({ ssh: 'al@ap:70000' })).toThrow(/no port/);
});

test.each(['utf8', 'utf16le'])('set keeps every other byte of a %s file', (encoding) => {
  const saved = (memory) => Buffer.from(`\uFEFF# é\r\nRequest_Memory\t=  ${memory}\r\nqueue`, encoding);
  const { bytes } = perch(['set', 'a.sub', 'request_memory=2 GB'], folderWith({ 'a.sub': saved('1') }));
  expect(bytes).toEqual(saved('2 GB'));
});

test('--encoding reads an ANSI submit file and its item file, and set keeps that encoding', () => {
  const ansi = (text) => Buffer.from(text, 'latin1');
  const text = '# für Jörg\r\nexecutable = a\r\narguments = $(name)\r\nqueue name from names.csv\r\n';
  const folder = folderWith({ 'a.sub': ansi(text), 'names.csv': ansi('Müller\r\n') });
  const check = (...more) => perch(['check', 'a.sub', '--no-file-checks', '--json', ...more], folder).json[0];
  expect(check().diagnostics[0].message).toMatch(/"ANSI".*line 1.*--encoding windows-1252/);
  for (const name of ['windows-1252', 'CP1252', '1252'])
    expect(check('--encoding', name)).toMatchObject({ jobs: 1, firstJob: { arguments: ['Müller'] } });
  expect(check('--encoding', 'windows-1251').firstJob.arguments).toEqual(['Mьller']);

  const set = (value) => perch(['set', 'a.sub', `executable=${value}`, '--encoding', 'windows-1252'], folder);
  expect(set('ä').bytes).toEqual(ansi(text.replace('= a', '= ä')));
  expect(set('Ω')).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('has no “Ω” (line 2)') });
});

test('eval gives a type and a value for each line', () => {
  expect(perch(['eval', '--json'], { input: '\uFEFF7/2\r\nstrcat("é", 1)\n1 +\n' }).json).toEqual([
    { type: 'integer', value: '3' },
    { type: 'string', value: 'é1' },
    { type: 'error', value: 'error' },
  ]);
});

test('check reports on every file, also those it cannot read', () => {
  const slot = (name, system) =>
    `Name = "${name}"\nOpSys = "${system}"\nArch = "X86_64"\nMemory = 4096\nDisk = 9999999\nHasFileTransfer = true\nRequirements = true\n\n`;
  const folder = folderWith({
    'good.sub': `executable = a.exe\narguments = "-t 'a b'"\nrequest_memory = 2G\nqueue 3\n`,
    'ansi.sub': Buffer.from('# café\nqueue\n', 'latin1'),
    'pool.ads': slot('slot1@w', 'WINDOWS') + slot('slot1@l', 'LINUX'),
  });
  const call =
    'check good.sub ansi.sub gone.sub --pool pool.ads --submit-os windows --submit-arch X86_64 --no-file-checks';
  const { status, json } = perch([...call.split(' '), '--json'], folder);
  const refused = (pattern) => ({
    jobs: null,
    diagnostics: [{ severity: 'error', line: 1, message: expect.stringMatching(pattern) }],
  });
  expect(json).toMatchObject([
    { file: 'good.sub', jobs: 3, firstJob: { arguments: ['-t', 'a b'], requestMemoryMb: 2048 }, machines: ['slot1@w'] },
    refused(/ANSI/),
    refused(/does not exist/),
  ]);
  expect(status).toBe(1);
  expect(perch(['check', 'good.sub', '--no-file-checks'], folder).status).toBe(0);
});
