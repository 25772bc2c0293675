import { PerchError, type ErrorCode } from '../../../../core/errors.ts';
import type { Address } from '../../../../core/connection.ts';

/** Why a server could not be reached, or hung up before the login was over. */
export function networkFailure({ host, port }: Address, error: Error & { code?: string; level?: string }): PerchError {
  const failure = (code: ErrorCode, message: string): PerchError => new PerchError(code, message, error.message);
  switch (error.code) {
    case 'ENOTFOUND':
    case 'EAI_AGAIN':
    case 'EAI_FAIL':
      return failure(
        'host-unknown',
        `No computer called ${host} was found. Check the spelling, and your network or VPN.`,
      );
    case 'ECONNREFUSED':
      return failure(
        'connection-refused',
        `${host} refused the connection on port ${port}. Check the port (usually 22), and that it runs an SSH server.`,
      );
    case 'ETIMEDOUT':
    case 'EHOSTUNREACH':
    case 'ENETUNREACH':
      return failure(
        'host-unreachable',
        `${host} does not answer on port ${port}. Check that it is on, and your network or VPN.`,
      );
  }
  if (error.level === 'handshake') {
    return failure(
      'ssh-mismatch',
      `${host} and Perch could not agree on encryption. Show its administrator the details.`,
    );
  }
  return failure(
    'login-interrupted',
    `${host} hung up before the login was over. Check that port ${port} is its SSH port; after failed logins, wait a minute.`,
  );
}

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
