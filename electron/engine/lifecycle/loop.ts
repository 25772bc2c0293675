import { setTimeout as sleep } from 'node:timers/promises';
import { waitsForUser, type Connection } from '../../../core/api/connections.ts';
import { toFailure } from '../../../core/errors.ts';
import type { Session, Sessions } from '../connections/sessions.ts';
import type { SubmissionRecord } from '../store/submission-store.ts';
import type { Tracker } from './step/tracker.ts';

const TICK_MS = 500;
const LONGEST_PAUSE_MS = 10_000;
const TROUBLE_PAUSE_MS = 15_000;
const LONGEST_LOGIN_PAUSE_MS = 300_000;

/** How long to leave a submission alone: briefly while things happen, longer as it stays quiet. */
export function pauseAfter({ state, failure }: SubmissionRecord, quietMs: number): number {
  // Settling asks the scheduler, and a result that can't be saved is downloaded again.
  if (state === 'unknown' || failure) return Math.max(TROUBLE_PAUSE_MS, Math.min(quietMs / 4, LONGEST_LOGIN_PAUSE_MS));
  return Math.min(Math.max(quietMs / 20, TICK_MS), LONGEST_PAUSE_MS);
}

/** Follows every unfinished submission in the background. It never asks the user anything. */
export class Watcher {
  readonly #tracker: Tracker;
  readonly #sessions: Sessions;
  readonly #visits = new Map<number, { dueAt: number; changedAt: number; logOffset: number }>();
  /** Connections whose last login failed, by name. */
  readonly #logins = new Map<string, { dueAt: number; failures: number }>();

  constructor(tracker: Tracker, sessions: Sessions) {
    this.#tracker = tracker;
    this.#sessions = sessions;
  }

  async run(): Promise<void> {
    const { closing, history } = this.#tracker;
    while (!closing.aborted) {
      try {
        history.announceAll();
        for (const record of history.submissions.unfinished()) void this.#visit(record).catch(() => {});
      } catch {
        // The database is busy or its disk is full. Nothing has changed, and the next tick tries again.
      }
      await sleep(TICK_MS, undefined, { ref: false });
    }
  }

  /** A round stores its own failure with the submission, and Sessions announces a lost line. */
  async #visit(before: SubmissionRecord): Promise<void> {
    const visit = this.#visits.get(before.id) ?? { dueAt: 0, changedAt: Date.now(), logOffset: before.logOffset };
    // Another step has read on, as after a release, so more is about to happen.
    if (visit.dueAt !== Infinity && visit.logOffset !== before.logOffset) {
      Object.assign(visit, { dueAt: 0, changedAt: Date.now(), logOffset: before.logOffset });
    }
    if (visit.dueAt > Date.now()) return;
    this.#visits.set(before.id, visit);
    visit.dueAt = Infinity;
    let pause = TICK_MS;
    try {
      const session = await this.#session(this.#tracker.connectionOf(before));
      if (!session) return this.#tracker.noteIfAbandoned(before.id);
      await this.#tracker.round(before.id, session).catch(() => {});
      const after = this.#tracker.history.record(before.id);
      if (after.logOffset !== before.logOffset || after.state !== before.state) visit.changedAt = Date.now();
      visit.logOffset = after.logOffset;
      pause = pauseAfter(after, Date.now() - visit.changedAt);
    } finally {
      visit.dueAt = Date.now() + pause;
    }
  }

  async #session(connection: Connection): Promise<Session | undefined> {
    const live = this.#sessions.peek(connection);
    if (live) this.#logins.delete(connection.name);
    const { dueAt = 0, failures = 0 } = this.#logins.get(connection.name) ?? {};
    if (live || dueAt > Date.now()) return live;
    try {
      return await this.#sessions.open(connection, { quiet: true });
    } catch (error) {
      const needsUser = waitsForUser(toFailure(error));
      const pause = needsUser ? Infinity : Math.min(2000 * 2 ** failures, LONGEST_LOGIN_PAUSE_MS);
      this.#logins.set(connection.name, { dueAt: Date.now() + pause, failures: failures + 1 });
      return undefined;
    }
  }
}
