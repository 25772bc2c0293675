import type { SshConnection } from '../../../../core/api/connections.ts';
import { PerchError, type ErrorCode } from '../../../../core/errors.ts';
import { networkFailure } from '../ssh/network-failure.ts';
import { noSftp } from '../ssh/shell-failures.ts';

const NETWORK_CODES: readonly [RegExp, string][] = [
  [/Could not resolve hostname/, 'ENOTFOUND'],
  [/Connection refused/, 'ECONNREFUSED'],
  [/timed out|No route to host|unreachable/i, 'ETIMEDOUT'],
];

export function sshMissing(detail: string): PerchError {
  const message =
    'This computer has no ssh program. On Windows, add “OpenSSH Client” under Settings, Optional features; or choose another way to log in.';
  return new PerchError('ssh-missing', message, detail);
}

/** Why the system's ssh did not log in, from its standard error. */
export function sshFailure(target: SshConnection, said: string, mayAsk: boolean): PerchError {
  const { host, user } = target;
  const failure = (code: ErrorCode, message: string): PerchError => new PerchError(code, message, said.trim());
  const inTerminal = `“ssh ${user}@${host}” in a terminal`;
  if (said.includes('HOST IDENTIFICATION HAS CHANGED')) {
    const message = `${host} shows another host key than your known_hosts file holds. If its administrator says that it was replaced, remove the old one with “ssh-keygen -R”.`;
    return failure('known-host-changed', message);
  }
  if (said.includes('Host key verification failed')) {
    return failure('host-key-unknown', `Your ssh does not know ${host} yet. Run ${inTerminal} once, to trust its key.`);
  }
  if (/Permission denied|Too many authentication failures/.test(said)) {
    const limit = mayAsk ? '' : ' without asking you anything';
    const message = `${host} did not accept the login of ${user}. For Kerberos, renew your ticket (kinit, or sign in to Windows again) and give the host’s full name. Check that ${inTerminal} works${limit}.`;
    return failure('login-refused', message);
  }
  const code = NETWORK_CODES.find(([pattern]) => pattern.test(said))?.[1];
  if (code) return networkFailure(target, Object.assign(new Error(said.trim()), { code }));
  if (said.includes('subsystem request failed')) return noSftp(host, said.trim());
  return failure('ssh-failed', `Your ssh did not reach ${host}. Check that ${inTerminal} works, and see the details.`);
}
