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
