import type { Database } from 'better-sqlite3';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection } from '../../../../core/connection.ts';
import type { Session } from '../../condor/session.ts';
import type { Host } from '../../connections/host.ts';
import type { Sessions } from '../../connections/sessions.ts';
import type { ConnectionStore } from '../../store/connection-store.ts';
import type { SubmissionRecord } from '../../store/submission-store.ts';
import { cancelled } from '../../transport/failures.ts';
import type { Values } from '../../values/values.ts';
import type { UserFiles } from '../../workspace/user-files.ts';
import type { Context } from './context.ts';
import { History } from './history.ts';
import { takeLease, type Lease } from './lease.ts';
import { Whereabouts } from './whereabouts.ts';

export interface Parts {
  database: Database;
  sessions: Sessions;
  connections: ConnectionStore;
  files: UserFiles;
  values: Values;
  host: Host;
}

const LEASE_WAIT_MS = 50;

/** Runs the steps of a submission's life, each under its lease. */
export class Tracker {
  readonly history: History;
  readonly database: Database;
  readonly whereabouts: Whereabouts;
  readonly parts: Parts;
  readonly #closing = new AbortController();
  readonly #steps = new Set<Promise<unknown>>();
  readonly #interrupters = new Map<number, AbortController>();
  /** When this process last looked at each submission, and over which session. */
  readonly #looks = new Map<number, { at: number; session?: Session }>();

  constructor(parts: Parts) {
    this.parts = parts;
    this.database = parts.database;
    this.history = new History(parts.database, parts.host, (record) => this.#asOf(record));
    this.whereabouts = new Whereabouts(parts.connections, parts.sessions, this.history.jobs);
  }

  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  /** The connection that it was sent over, as that is today: where a rerun goes. */
  connectionOf({ id, connection, damage }: SubmissionRecord): Connection {
    if (damage) throw damage;
    return this.parts.connections.ofSubmission(id) ?? connection;
  }

  /** The session that leads to its jobs, logging in if need be. */
  open(id: number): Promise<Session> {
    return this.whereabouts.open(this.history.record(id), (connection) => this.parts.sessions.open(connection));
  }

  isConnected(id: number): boolean {
    return this.whereabouts.peek(this.history.record(id)) !== undefined;
  }

  /** It is live for as long as that session lasts. */
  setLive(id: number, session: Session | undefined): void {
    this.#looks.set(id, { at: session ? Date.now() : (this.#looks.get(id)?.at ?? 0), session });
  }

  #asOf(record: SubmissionRecord): number | null {
    if (record.state !== 'submitted' && record.state !== 'unknown') return null;
    const look = this.#looks.get(record.id);
    if (look?.session && look.session === this.whereabouts.peek(record)) return null;
    return Math.max(look?.at ?? 0, record.seenAt ?? 0, record.sentAt ?? record.createdAt);
  }

  /** Waits until no other step has the submission. */
  async awaitLease(id: number): Promise<Lease> {
    for (;;) {
      const lease = this.lease(id);
      if (lease) return lease;
      await sleep(LEASE_WAIT_MS, undefined, { signal: this.closing });
    }
  }

  lease(id: number): Lease | undefined {
    this.closing.throwIfAborted();
    const interrupter = new AbortController();
    const lease = takeLease(this.parts.database, id, AbortSignal.any([this.closing, interrupter.signal]));
    if (lease) this.#interrupters.set(id, interrupter);
    return lease;
  }

  /** Stops the transfers of whatever step this process is taking for the submission. */
  interrupt(id: number): void {
    this.#interrupters.get(id)?.abort(cancelled());
  }

  /** Runs `step`, then gives up the lease. */
  async run<Result>(
    id: number,
    session: Session,
    lease: Lease,
    step: (context: Context) => Promise<Result>,
  ): Promise<Result> {
    const { database, files, values, host } = this.parts;
    const { submissions, jobs } = this.history;
    const announce = (): void => void this.history.announce(id);
    const setLive = (isLive: boolean): void => this.setLive(id, isLive ? session : undefined);
    const record = this.history.record(id);
    const context = { database, files, values, host, submissions, jobs, session, lease, announce, setLive, record };
    const running = step(context).finally(() => {
      lease.release();
      this.#interrupters.delete(id);
      this.#steps.delete(running);
      announce();
    });
    this.#steps.add(running);
    return running;
  }

  /** Does something that the user asked for, logging in if need be, once no other step has the submission. */
  async act<Result>(id: number, step: (context: Context) => Promise<Result>): Promise<Result> {
    const session = await this.open(id);
    return this.run(id, session, await this.awaitLease(id), step);
  }

  /** Stops transfers, and waits until no step will touch the database again. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled(this.#steps);
  }
}
