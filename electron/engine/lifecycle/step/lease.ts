import type { Database } from 'better-sqlite3';
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import * as v from 'valibot';
import { PerchError } from '../../../../core/errors.ts';
import { readStored, unlessUnreadable } from '../../store/store.ts';

const LEASE_MS = 30_000;

const holderSchema = v.object({ computer: v.string(), pid: v.number(), nonce: v.string() });
type Holder = v.InferOutput<typeof holderSchema>;

export interface Lease {
  /** Aborts when the lease passes to another, as it can while the computer sleeps, on Cancel, or when Perch closes. */
  signal: AbortSignal;
  /** Renews it, or throws when it has passed to another. Call it before a step that can't be undone. */
  confirm(): void;
  release(): void;
}

/** The nonces of the leases that this process holds. */
const held = new Set<string>();

function hasGone({ computer, pid, nonce }: Holder): boolean {
  if (computer !== hostname()) return false;
  if (pid === process.pid) return !held.has(nonce);
  try {
    // Signal 0 only asks whether the process exists.
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** The sole right to send, settle or fetch a submission. Undefined while another has it. */
export function takeLease(database: Database, submission: number, closing: AbortSignal): Lease | undefined {
  const nonce = randomUUID();
  const holder = JSON.stringify({ computer: hostname(), pid: process.pid, nonce } satisfies Holder);
  const take = database.transaction(() => {
    const current = database
      .prepare<[number, number], string>('SELECT holder_json FROM leases WHERE submission = ? AND expires_at > ?')
      .pluck()
      .get(submission, Date.now());
    // An unreadable one is left to expire.
    if (current && !unlessUnreadable(() => hasGone(readStored(holderSchema, current, 'a lease')))) return false;
    database.prepare('REPLACE INTO leases VALUES (?, ?, ?)').run(submission, holder, Date.now() + LEASE_MS);
    return true;
  });
  if (!take.immediate()) return undefined;
  held.add(nonce);

  const lost = new AbortController();
  const renewal = database.prepare('UPDATE leases SET expires_at = ? WHERE submission = ? AND holder_json = ?');
  const confirm = (): void => {
    if (renewal.run(Date.now() + LEASE_MS, submission, holder).changes) return;
    throw new PerchError('lease-lost', 'Another copy of Perch has taken over this submission. See Jobs for its state.');
  };
  const timer = setInterval(() => {
    try {
      confirm();
    } catch (error) {
      lost.abort(error);
    }
  }, LEASE_MS / 3).unref();
  return {
    signal: AbortSignal.any([closing, lost.signal]),
    confirm,
    release() {
      clearInterval(timer);
      held.delete(nonce);
      try {
        database.prepare('DELETE FROM leases WHERE submission = ? AND holder_json = ?').run(submission, holder);
      } catch {
        // On a full disk it is left to expire, and the step's own outcome is what counts.
      }
    },
  };
}
