import * as v from 'valibot';
import type { Address, HostKey } from '../../../core/connection.ts';
import { readStored, Store, unlessUnreadable } from './store.ts';

/** What a login took. It names secrets, and never holds one. */
const needsSchema = v.object({ secrets: v.array(v.string()), secondFactor: v.boolean() });
type Needs = v.InferOutput<typeof needsSchema>;

/**
 * The key that the user has confirmed for each SSH server. And what the last login to each account took, so that none
 * is begun in the background that only a person could finish.
 */
export class LoginStore extends Store {
  needs(account: string): Needs | undefined {
    const json = this.value<string>('SELECT needs_json FROM logins WHERE account = ?', account);
    if (json === undefined) return undefined;
    // When in doubt, the login waits for the user.
    const doubtful = (): Needs => ({ secrets: [], secondFactor: true });
    return unlessUnreadable(() => readStored(needsSchema, json, account), doubtful);
  }

  note(account: string, needs: Needs): void {
    try {
      this.run('INSERT OR REPLACE INTO logins (account, needs_json) VALUES (?, ?)', account, JSON.stringify(needs));
    } catch {
      // A full disk is no reason to give up a login that has worked.
    }
  }

  hostKey({ host, port }: Address): HostKey | undefined {
    return this.row('SELECT algorithm, fingerprint FROM host_keys WHERE host = ? AND port = ?', host, port);
  }

  /** Never replaces a key: only `forgetHostKey` makes room for another. */
  trust({ host, port }: Address, { algorithm, fingerprint }: HostKey): void {
    const insert = 'INSERT OR IGNORE INTO host_keys (host, port, algorithm, fingerprint) VALUES (?, ?, ?, ?)';
    this.run(insert, host, port, algorithm, fingerprint);
  }

  forgetHostKey({ host, port }: Address): void {
    this.run('DELETE FROM host_keys WHERE host = ? AND port = ?', host, port);
  }
}
