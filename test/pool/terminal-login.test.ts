import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { command } from '../support/command.ts';
import { CODES, sshUser, startTwoFactorSshd } from '../support/ssh-user.ts';
import { jobFolder, noPool } from '../support/testbed.ts';

/** Runs the built command on a real terminal, and types each answer once its question shows. */
async function onTerminal(args, options, dialogue) {
  const env = { ...process.env, ...options.env, SHELL: '/bin/sh', NODE: process.execPath };
  env.CLI = join(import.meta.dirname, '../../out/cli.js');
  const child = spawn('script', ['-qec', `"$NODE" "$CLI" ${args}`, '/dev/null'], { cwd: options.cwd, env });
  onTestFinished(() => void child.kill());
  const left = [...dialogue];
  let shown = '';
  let answered = 0;
  child.stdout.setEncoding('utf8').on('data', (text) => {
    shown += text;
    if (!left.length || !shown.includes(left[0][0], answered)) return;
    answered = shown.length;
    child.stdin.write(left.shift()[1]);
  });
  const [status] = await once(child, 'close');
  return { status, shown, left };
}

test.skipIf(noPool)('the command asks on a terminal, shows no secret, and forgets a host key', async () => {
  const server = await startTwoFactorSshd();
  onTestFinished(server.stop);
  const user = sshUser({ config: `Host lab\n HostName 127.0.0.1\n Port ${server.port}\n User alice\n` });
  const env = { ...user.env, PERCH_HOME: jobFolder() };
  const cwd = jobFolder({ 'job.sub': 'executable = run.sh\nqueue\n', 'run.sh': '#!/bin/sh\n' });
  const perch = command('out/cli.js', env);
  const check = (dialogue) => onTerminal('check job.sub --ssh lab', { cwd, env }, dialogue);
  const unattended = () => perch(['check', 'job.sub', '--ssh', 'lab', '--json'], { cwd }).json.error.code;

  const login = await check([
    ['Trust it?', 'y\r'],
    ['Password: ', 'alice-password\r'],
    ['One-time password', `${CODES[0]}\r`],
  ]);
  expect(login).toMatchObject({ status: 0, left: [], shown: expect.stringContaining('1 job') });
  expect(login.shown).not.toMatch(new RegExp(`alice-password|${CODES[0]}`));
  expect(await check([['Password: ', '\x03']])).toMatchObject({
    status: 1,
    shown: expect.stringContaining('No password was given'),
  });

  expect(unattended()).toBe('no-terminal');
  expect(perch(['forget-host-key', 'lab', '--json']).json).toMatchObject({ host: '127.0.0.1', port: server.port });
  expect(unattended()).toBe('host-key-unknown');
});
