import type { HostKey } from '../../../core/api/connections.ts';
import type { Address } from '../../../core/ssh-address.ts';
import type { Database } from './database.ts';

/** The key that the user has confirmed for each SSH server. */
export class HostKeyStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  find({ host, port }: Address): HostKey | undefined {
    return this.#database
      .prepare<[string, number], HostKey>('SELECT algorithm, fingerprint FROM host_keys WHERE host = ? AND port = ?')
      .get(host, port);
  }

  /** Never replaces a key: only `forget` makes room for another. */
  trust({ host, port }: Address, { algorithm, fingerprint }: HostKey): void {
    this.#database
      .prepare('INSERT OR IGNORE INTO host_keys (host, port, algorithm, fingerprint) VALUES (?, ?, ?, ?)')
      .run(host, port, algorithm, fingerprint);
  }

  forget({ host, port }: Address): void {
    this.#database.prepare('DELETE FROM host_keys WHERE host = ? AND port = ?').run(host, port);
  }
}
