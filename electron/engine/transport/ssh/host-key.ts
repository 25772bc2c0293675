import { createHash, createHmac } from 'node:crypto';
import type { ServerHostKeyAlgorithm } from 'ssh2';
import { addressInWords, SSH_PORT, type Address, type HostKey } from '../../../../core/connection.ts';
import { PerchError, type ErrorCode } from '../../../../core/errors.ts';
import { sameName } from '../../../../core/text.ts';
import { cancelled } from '../failures.ts';
import { matchesPatterns, readIfThere } from './config.ts';
import type { Hop } from './route.ts';
import type { Ask } from './secrets.ts';

/** The algorithms that ssh2 has for each type of key, best first. */
export const ALGORITHMS: Record<string, ServerHostKeyAlgorithm[]> = {
  'ssh-ed25519': ['ssh-ed25519'],
  'ecdsa-sha2-nistp256': ['ecdsa-sha2-nistp256'],
  'ecdsa-sha2-nistp384': ['ecdsa-sha2-nistp384'],
  'ecdsa-sha2-nistp521': ['ecdsa-sha2-nistp521'],
  'ssh-rsa': ['rsa-sha2-512', 'rsa-sha2-256', 'ssh-rsa'],
};

/** The one that `ssh` shows. */
function fingerprintOf(key: Buffer): string {
  return `SHA256:${createHash('sha256').update(key).digest('base64').replace(/=+$/, '')}`;
}

/** A key starts with its algorithm's name. */
export function hostKeyOf(key: Buffer): HostKey {
  return { algorithm: key.toString('latin1', 4, 4 + key.readUInt32BE(0)), fingerprint: fingerprintOf(key) };
}

interface KnownKey {
  algorithm: string;
  /** As the server sends it. */
  key: Buffer;
  isRevoked: boolean;
  file: string;
  line: number;
}

/** What OpenSSH files a server's keys under. */
function knownName({ host, port, hostKeyAlias }: Hop): string {
  return (hostKeyAlias ?? (port === SSH_PORT ? host : `[${host}]:${port}`)).toLowerCase();
}

/** The lines of `known_hosts` about a server. Certificate authorities are left out, since ssh2 takes no certificates. */
function knownKeysOf(hop: Hop): KnownKey[] {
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

/** The keys that the user has confirmed. */
interface ConfirmedKeys {
  hostKey(address: Address): HostKey | undefined;
  trust(address: Address, key: HostKey): void;
}

/** What is on record about one server's key, in Perch and in `known_hosts`. Where the site file has keys for it, those alone count. */
export class HostKeyCheck {
  readonly #hop: Hop;
  readonly #store: ConfirmedKeys;
  readonly #earlier: HostKey[];
  readonly #preset: HostKey[];
  readonly #listed: KnownKey[];
  readonly #revoked: KnownKey[];

  /** `earlier` are the keys that this connection's server had at its earlier addresses. One of them proves it the same. */
  constructor(hop: Hop, store: ConfirmedKeys, siteKeys: (Address & HostKey)[], earlier: HostKey[] = []) {
    const keys = knownKeysOf(hop);
    this.#hop = hop;
    this.#store = store;
    this.#earlier = earlier;
    this.#preset = siteKeys.filter(({ host, port }) => port === hop.port && sameName(host, hop.host));
    this.#revoked = keys.filter(({ isRevoked }) => isRevoked);
    this.#listed = keys.filter(
      ({ algorithm, key }) => Object.hasOwn(ALGORITHMS, algorithm) && !this.#revoked.some((bad) => bad.key.equals(key)),
    );
  }

  get trusted(): HostKey[] {
    if (this.#preset.length) return this.#preset;
    const own = this.#store.hostKey(this.#hop);
    const listed = this.#listed.map(({ algorithm, key }) => ({ algorithm, fingerprint: fingerprintOf(key) }));
    return own ? [own, ...listed.filter(({ fingerprint }) => fingerprint !== own.fingerprint)] : listed;
  }

  /** Asked for first, so that a server that has gained another kind of key still shows a trusted one. */
  get algorithms(): ServerHostKeyAlgorithm[] {
    const trusted = this.#expected.map(({ algorithm }) => algorithm);
    return Object.entries(ALGORITHMS).flatMap(([type, algorithms]) => (trusted.includes(type) ? algorithms : []));
  }

  get expectsKey(): boolean {
    return this.#expected.length > 0;
  }

  get #expected(): HostKey[] {
    return this.trusted.length ? this.trusted : this.#earlier;
  }

  /** Throws unless the key is on record, or none is and the user accepts it. */
  async verify(key: Buffer, ask: Ask): Promise<void> {
    const host = addressInWords(this.#hop);
    const offered = hostKeyOf(key);
    const revoked = this.#revoked.find((known) => known.key.equals(key));
    if (revoked) {
      const message = `The host key of ${host} is marked as revoked, so Perch did not log in. Tell its administrator.`;
      throw new PerchError(
        'host-key-revoked',
        message,
        `${offered.fingerprint}\n${revoked.file}, line ${revoked.line}`,
      );
    }
    if (this.#preset.some(({ fingerprint }) => fingerprint === offered.fingerprint)) return;
    if (this.#preset.length) throw this.#changed(offered);
    if (this.#listed.some((known) => known.key.equals(key))) return;
    if (!this.trusted.length) {
      const hasMoved = this.#earlier.some(({ fingerprint }) => fingerprint === offered.fingerprint);
      if (!hasMoved && !(await ask({ kind: 'host-key', host, ...offered }))) {
        throw cancelled(`The host key of ${host} (${offered.fingerprint}) was not accepted, so Perch did not connect.`);
      }
      this.#store.trust(this.#hop, offered);
    }
    if (this.#store.hostKey(this.#hop)?.fingerprint !== offered.fingerprint) throw this.#changed(offered);
  }

  #changed(offered: HostKey): PerchError {
    const host = addressInWords(this.#hop);
    const failure = (code: ErrorCode, advice: string, trusted: HostKey): PerchError =>
      new PerchError(
        code,
        `The host key of ${host} has changed, so Perch did not log in: another computer may be posing as it. If its administrator confirms the change, ${advice}.`,
        `Trusted: ${trusted.algorithm} ${trusted.fingerprint}\nOffered: ${offered.algorithm} ${offered.fingerprint}`,
      );
    const [preset] = this.#preset;
    if (preset) return failure('site-host-key-changed', 'ask them to put the new key in Perch’s site file', preset);
    const own = this.#store.hostKey(this.#hop);
    if (own)
      return failure(
        'host-key-changed',
        `choose “Forget host key” in Settings, or run: perch forget-host-key ${host}`,
        own,
      );
    const { algorithm, key, file } = this.#listed[0]!;
    const advice = `remove the old key with: ssh-keygen -f "${file}" -R "${knownName(this.#hop)}"`;
    return failure('known-host-changed', advice, { algorithm, fingerprint: fingerprintOf(key) });
  }
}
