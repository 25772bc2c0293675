import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SshConfig } from '../../../electron/engine/transport/ssh/config.ts';
import { describeHost, routeTo } from '../../../electron/engine/transport/ssh/route.ts';
import { sshSetupFor } from '../../../electron/engine/transport/ssh/setup.ts';

function configOf(content) {
  const folder = mkdtempSync(join(tmpdir(), 'perch-ssh-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'config'), content);
  return new SshConfig(sshSetupFor('linux', { PERCH_SSH_FOLDER: folder }, { home: folder, user: 'kim' }));
}

const route = (text) => routeTo({ kind: 'ssh', name: 'Lab', host: 'lab', port: 22, user: 'lee' }, configOf(text));

const LAB = `# Work
Host lab other
  hostname=%h.example.test
  Port 2222 # since May
  ProxyJump gate
Match exec "true"
  User never
Match host *.example.test
  User lee
Host *
  Port 1
`;

test.each([
  ['plain', LAB],
  ['with a BOM and CRLF', `\ufeff${LAB.replaceAll('\n', '\r\n')}`],
  ['as PowerShell writes it', Buffer.from(`\ufeff${LAB.replaceAll('\n', '\r\n')}`, 'utf16le')],
])('reads a config %s', (_, content) => {
  const config = configOf(content);
  expect(config.aliases()).toEqual(['lab', 'other']);
  const lab = { alias: 'lab', hostName: 'lab.example.test', port: 2222, user: 'lee', jump: 'gate' };
  expect(describeHost('lab', config)).toEqual(lab);
});

test('takes a ProxyCommand that is only a jump, and keeps the backslashes of Windows', () => {
  const [gate, lab] = route(String.raw`Host lab
  ProxyCommand C:\Windows\System32\OpenSSH\ssh.exe -q -W %h:%p ann@gate
  IdentityFile "C:\Users\Kim Lee\.ssh\id"`);
  expect(gate).toMatchObject({ host: 'gate', user: 'ann', port: 22 });
  expect(lab.identityFiles).toEqual([expect.stringContaining(String.raw`C:\Users\Kim Lee\.ssh\id`)]);
});

test.each([
  ['ProxyCommand nc %h %p', 'proxy-command'],
  ['ProxyJump gate', 'bad-jump'],
  ['Include config', 'ssh-config-unreadable'],
  ['Host lab\nProxyJump gate\nHost gate\nPort many', 'ssh-config-unreadable'],
])('refuses %j', (text, code) => expect(() => route(text)).toThrow(expect.objectContaining({ code })));

test('on Windows, finds the OpenSSH agent and this user’s Pageant', async () => {
  const pipes = async () => ['lsass', 'pageant.Kim.0a1b', 'pageant.kimberly.2c3d'];
  const setup = sshSetupFor('win32', {}, { home: 'C:\\Users\\kim', user: 'kim' }, pipes);
  expect(setup).toMatchObject({ folder: 'C:\\Users\\kim\\.ssh', systemFolder: 'C:\\ProgramData\\ssh' });
  expect(await setup.agents()).toEqual(['\\\\.\\pipe\\openssh-ssh-agent', '\\\\.\\pipe\\pageant.Kim.0a1b']);
});
