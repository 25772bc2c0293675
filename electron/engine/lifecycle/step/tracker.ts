import type { Database } from 'better-sqlite3';
import { setTimeout as sleep } from 'node:timers/promises';
import { accessPointKey, type Connection } from '../../../../core/api/connections.ts';
import { toFailure } from '../../../../core/errors.ts';
import type { Session, Sessions } from '../../connections/sessions.ts';
import type { Host } from '../../host.ts';
import type { ConnectionStore } from '../../store/connection-store.ts';
import { databaseError } from '../../store/database-errors.ts';
import type { SubmissionRecord } from '../../store/submission-store.ts';
import { cancelled } from '../../transport/failures.ts';
import { advance } from '../following/advance.ts';
import type { UserFiles } from '../../workspace/user-files.ts';
import type { Context } from './context.ts';
import { History } from './history.ts';
import { takeLease, type Lease } from './lease.ts';
import { INTERRUPTED, settle, UNKNOWN_OUTCOME } from '../sending/settle.ts';

export interface Parts {
  database: Database;
  sessions: Sessions;
  connections: ConnectionStore;
  files: UserFiles;
  host: Host;
}

/** Failures that say nothing of the submission itself: the next round goes on where this one stopped. */
const PASSING = new Set(['connection-lost', 'lease-lost']);

const LEASE_WAIT_MS = 50;

/** Runs the steps of a submission's life, each under its lease. */
export class Tracker {
  readonly history: History;
  readonly #parts: Parts;
  readonly #closing = new AbortController();
  readonly #steps = new Set<Promise<unknown>>();
  readonly #interrupters = new Map<number, AbortController>();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.history = new History(parts.database, parts.host);
  }

  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  /** The connection first used, with its saved settings of today as long as they lead to the same account. */
  connectionOf({ connection }: SubmissionRecord): Connection {
    const saved = this.#parts.connections.find(connection.name);
    return saved && accessPointKey(saved) === accessPointKey(connection) ? saved : connection;
  }

  lease(id: number): Lease | undefined {
    this.closing.throwIfAborted();
    const interrupter = new AbortController();
    const lease = takeLease(this.#parts.database, id, AbortSignal.any([this.closing, interrupter.signal]));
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
    const { database, files, host } = this.#parts;
    const { submissions, jobs } = this.history;
    const announce = (): void => void this.history.announce(id);
    const context = {
      database,
      files,
      host,
      submissions,
      jobs,
      session,
      lease,
      announce,
      record: this.history.record(id),
    };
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
    const session = await this.#parts.sessions.open(this.connectionOf(this.history.record(id)));
    for (;;) {
      const lease = this.lease(id);
      if (lease) return this.run(id, session, lease, step);
      await sleep(LEASE_WAIT_MS, undefined, { signal: this.closing });
    }
  }

  /** Settles a submission if need be, then follows and fetches once. It does nothing while another has the lease. */
  async round(id: number, session: Session): Promise<void> {
    const lease = this.lease(id);
    if (!lease) return;
    await this.run(id, session, lease, async (context) => {
      try {
        if (context.record.state === 'sending' || context.record.state === 'unknown') await settle(context);
        const record = this.history.record(id);
        if (record.state === 'submitted') await advance({ ...context, record });
      } catch (error) {
        const failure = toFailure(databaseError(error, context.host.home));
        const concernsResults = this.history.record(id).state === 'submitted' && !PASSING.has(failure.code);
        if (concernsResults && !lease.signal.aborted) context.submissions.setFailure(id, failure);
        throw error;
      }
    });
  }

  /** What can be said without a connection of a submission whose sender has gone. */
  noteIfAbandoned(id: number): void {
    const lease = this.history.record(id).state === 'sending' && this.lease(id);
    if (!lease) return;
    try {
      const { state, sentAt } = this.history.record(id);
      if (state !== 'sending') return;
      if (sentAt === null) this.history.submissions.setState(id, 'not-sent', INTERRUPTED);
      else this.history.submissions.setState(id, 'unknown', UNKNOWN_OUTCOME);
    } finally {
      lease.release();
    }
    this.history.announce(id);
  }

  /** Stops transfers, and waits until no step will touch the database again. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled(this.#steps);
  }
}
