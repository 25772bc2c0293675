import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sshSetupFor } from '../../electron/engine/transport/ssh/setup.ts';
import { startSshd } from './network.ts';
import { jobFolder, testbed } from './testbed.ts';

/** A user's `.ssh` folder with these files: `env` gives it to a process, and `ssh` to `testEngine`. */
export function sshUser(files = {}, agent = undefined) {
  const folder = jobFolder(files);
  const env = { PERCH_SSH_FOLDER: folder, SSH_AUTH_SOCK: agent?.socket ?? '' };
  return { folder, env, ssh: sshSetupFor('linux', env, { home: folder, user: 'nobody' }) };
}

/** A real ssh-agent that holds these key files. `flags` go to ssh-add. */
export async function startAgent(keyFiles, flags = []) {
  const socket = join(jobFolder(), 'agent');
  const env = { PATH: process.env.PATH, SSH_AUTH_SOCK: socket, SSH_ASKPASS: '/bin/false' };
  const agent = spawn('ssh-agent', ['-D', '-a', socket], { env });
  await once(agent.stdout, 'data');
  execFileSync('ssh-add', ['-q', ...flags, ...keyFiles], { env });
  return { socket, stop: () => agent.kill() };
}

/** RFC 4226's sample secret, and the first codes that it gives. Each works once. */
const SECRET = Buffer.from('12345678901234567890').toString('hex');
export const CODES = ['755224', '287082', '359152'];

/** An sshd whose PAM asks alice for a one-time code, after her password unless `password` is false. */
export async function startTwoFactorSshd(settings = [], { password = true } = {}) {
  const service = `perch-${randomUUID()}`;
  const rules = join(testbed.root, 'etc/pam.d', service);
  const users = join(jobFolder({ users: `HOTP alice - ${SECRET}\n` }), 'users');
  const lines = [
    ...(password ? ['auth required pam_unix.so nodelay'] : []),
    `auth required pam_oath.so usersfile=${users} digits=6`,
    'account required pam_permit.so',
    'session required pam_permit.so',
  ];
  writeFileSync(rules, `${lines.join('\n')}\n`);
  const server = await startSshd([...settings, `PAMServiceName=${service}`, 'KbdInteractiveAuthentication=yes']);
  return { port: server.port, stop: () => server.stop().then(() => rmSync(rules)) };
}
