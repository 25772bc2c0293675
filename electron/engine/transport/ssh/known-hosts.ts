import { createHmac } from 'node:crypto';
import { SSH_PORT } from '../../../../core/ssh-address.ts';
import { readIfThere } from './config.ts';
import { matchesPatterns } from './patterns.ts';
import type { Hop } from './route.ts';

export interface KnownKey {
  algorithm: string;
  /** As the server sends it. */
  key: Buffer;
  isRevoked: boolean;
  file: string;
  line: number;
}

/** What OpenSSH files a server's keys under. */
export function knownName({ host, port, hostKeyAlias }: Hop): string {
  return (hostKeyAlias ?? (port === SSH_PORT ? host : `[${host}]:${port}`)).toLowerCase();
}

/** The lines of `known_hosts` about a server. Certificate authorities are left out, since ssh2 takes no certificates. */
export function knownKeysOf(hop: Hop): KnownKey[] {
  const name = knownName(hop);
  return hop.knownHostsFiles.flatMap((file) =>
    readIfThere(file)
      .split('\n')
      .flatMap((text, index) => {
        const [, revoked, names, algorithm, key] = /^\s*(@revoked\s+)?([^\s#@]\S*)\s+(\S+)\s+(\S+)/.exec(text) ?? [];
        if (!names || !algorithm || !key || !isAbout(names, name)) return [];
        return [{ algorithm, key: Buffer.from(key, 'base64'), isRevoked: Boolean(revoked), file, line: index + 1 }];
      }),
  );
}

function isAbout(names: string, name: string): boolean {
  if (!names.startsWith('|1|')) return matchesPatterns(names.split(','), name);
  const [salt = '', hash] = names.slice('|1|'.length).split('|');
  return createHmac('sha1', Buffer.from(salt, 'base64')).update(name).digest('base64') === hash;
}
