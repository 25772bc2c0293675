import type { SshConnection } from '../../../../core/api/connections.ts';
import { SSH_PORT } from '../../../../core/ssh-address.ts';

/** `first` logs in and stays. `further` does one piece of work, through the first where ssh can share a connection. */
export type Role = 'first' | 'further';

export interface Setting {
  /** Undefined on Windows, whose ssh can't share a connection. */
  controlPath: string | undefined;
  mayAsk: boolean;
}

/** Whatever the user's configuration says, ssh must be a plain pipe that ends with its work. */
const PLAIN_PIPE = ['RequestTTY=no', 'RemoteCommand=none', 'ClearAllForwardings=yes', 'ControlPersist=no'];

/** The arguments that run `command` there, or SFTP without one. */
export function sshArguments(target: SshConnection, role: Role, setting: Setting, command?: string): string[] {
  const { controlPath, mayAsk } = setting;
  const options = [
    ...PLAIN_PIPE,
    'GSSAPIAuthentication=yes',
    'ServerAliveInterval=15',
    'ServerAliveCountMax=3',
    `BatchMode=${role === 'first' && mayAsk ? 'no' : 'yes'}`,
    `ControlMaster=${role === 'first' && controlPath ? 'yes' : 'no'}`,
    // Without the shared connection, ssh would quietly log in anew.
    ...(role === 'further' && controlPath ? ['ProxyCommand=false'] : []),
  ];
  return [
    '-x',
    ...options.flatMap((option) => ['-o', option]),
    ...['-S', controlPath?.replaceAll('%', '%%') ?? 'none'],
    ...['-l', target.user],
    // The usual port is left to the user's configuration.
    ...(target.port === SSH_PORT ? [] : ['-p', String(target.port)]),
    ...(command === undefined ? ['-s', '--', target.host, 'sftp'] : ['--', target.host, command]),
  ];
}
