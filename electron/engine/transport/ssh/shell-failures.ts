import { PerchError } from '../../../../core/errors.ts';

const CHECK_PROFILE =
  'If your .bashrc, .cshrc or .tcshrc there asks a question, exits or starts another shell, have it do so only in a terminal';

export function noSftp(host: string, detail: string): PerchError {
  const message = `${host} let you in but would not transfer files. Log in once with a terminal to see whether your password has expired. ${CHECK_PROFILE}. Otherwise ask its administrator to allow SFTP.`;
  return new PerchError('no-sftp', message, detail);
}

export function stuckProfile(host: string): PerchError {
  return new PerchError('shell-stuck', `${host} let you in, but your shell there did not start. ${CHECK_PROFILE}.`);
}

export function commandsIgnored(host: string, said: string): PerchError {
  const message = `${host} let you in but would not run a command. ${CHECK_PROFILE}. Otherwise ask its administrator whether your account may run commands.`;
  return new PerchError('command-refused', message, said.trim());
}
