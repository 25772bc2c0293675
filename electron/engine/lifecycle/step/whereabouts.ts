// Whether a connection's new address leads to a submission's jobs. It may be another machine, which even shares the
// home folder: there a scheduler would deny the jobs, and Perch would take them for gone or never sent.
import { accessPointKey, addressInWords, type Connection } from '../../../../core/connection.ts';
import { hasCode, PerchError, toFailure } from '../../../../core/errors.ts';
import { EVENT, parseEvents } from '../../../../core/study/log/events.ts';
import { EVENT_LOG } from '../../../../core/study/plan/plan.ts';
import type { Session } from '../../condor/session.ts';
import type { Sessions } from '../../connections/sessions.ts';
import type { ConnectionStore } from '../../store/connection-store.ts';
import type { JobStore } from '../../store/submission-jobs.ts';
import type { SubmissionRecord } from '../../store/submission-store.ts';
import { unlessLost } from '../../transport/failures.ts';
import { readRemoteText } from '../../transport/remote-files.ts';
import { perSession } from './context.ts';
import { jobsIn } from './queue.ts';

/** Sites forbid polling the scheduler. */
const ASK_AGAIN_MS = 15 * 60_000;

function placeInWords(connection: Connection): string {
  const place = connection.kind === 'ssh' ? `${connection.user}@${addressInWords(connection)}` : 'this computer';
  return connection.scheduler ? `${connection.scheduler} by way of ${place}` : place;
}

/** True if its folder is there, and either the scheduler knows its token or no scheduler can still have its jobs. */
async function isFoundAt(session: Session, record: SubmissionRecord, store: JobStore): Promise<boolean> {
  const { transport } = session;
  const has = async (name: string): Promise<boolean> => Boolean(await transport.stat(`${record.root}${name}`));
  if (record.state === 'sending' || !(await has(''))) return false;
  const { jobs, counts } = store.tally(record.id);
  if (!(counts.idle + counts.running + counts.held)) return true;
  if ((await jobsIn({ session, record }, 'queue')).length) return true;

  // In this order, since condor_submit writes the log before its outcome appears.
  const isSubmitOver = !(await has('/guard')) || (await has('/guard/outcome'));
  const events = parseEvents((await readRemoteText(transport, `${record.root}/${EVENT_LOG}`)) ?? '');
  if (record.state === 'unknown' && isSubmitOver && !events.length) return true;
  const ends = events.filter(({ code }) => code === EVENT.terminated || code === EVENT.removed);
  if (new Set(ends.map(({ cluster, proc }) => `${cluster}.${proc}`)).size >= jobs) return true;
  return (await jobsIn({ session, record }, 'history')).length > 0;
}

/** Gives the session that leads to a submission's jobs, after any change to its connection. */
export class Whereabouts {
  readonly #connections: ConnectionStore;
  readonly #sessions: Sessions;
  readonly #jobs: JobStore;
  /** When each submission was last looked for over a session, in vain. */
  readonly #misses = perSession<number, number>();

  constructor(connections: ConnectionStore, sessions: Sessions, jobs: JobStore) {
    this.#connections = connections;
    this.#sessions = sessions;
    this.#jobs = jobs;
  }

  peek(record: SubmissionRecord): Session | undefined {
    return record.damage ? undefined : this.#sessions.peek(this.#addressesOf(record).known);
  }

  /** A new address comes first, unless only the old one is connected. `logIn` gives undefined where it must not try. */
  async open<Opened extends Session | undefined>(
    record: SubmissionRecord,
    logIn: (connection: Connection) => Promise<Opened>,
  ): Promise<Opened> {
    if (record.damage) throw record.damage;
    const { known, moved } = this.#addressesOf(record);
    if (!moved || (this.#sessions.peek(known) && !this.#sessions.peek(moved))) return logIn(known);
    let newFailure: unknown;
    try {
      const session = await logIn(moved);
      if (session && (await this.#followTo(session, record))) return session;
    } catch (error) {
      if (hasCode(error, 'cancelled')) throw error;
      newFailure = error;
    }
    return logIn(known).catch((error: unknown) => {
      if (hasCode(error, 'cancelled')) throw error;
      if (newFailure) throw newFailure;
      throw new PerchError(
        'connection-moved',
        `These jobs are not at ${placeInWords(moved)}, where “${moved.name}” now leads, and Perch can’t log in to ${placeInWords(known)}, which took them. Correct the connection, or forget this submission.`,
        toFailure(error).message,
      );
    });
  }

  #addressesOf({ id, connection }: SubmissionRecord): { known: Connection; moved?: Connection } {
    const today = this.#connections.ofSubmission(id) ?? connection;
    if (accessPointKey(today) === accessPointKey(connection)) return { known: today };
    // Under the connection's own name, news of the old address would pass for news of the new.
    return { known: { ...connection, name: placeInWords(connection) }, moved: today };
  }

  async #followTo(session: Session, record: SubmissionRecord): Promise<boolean> {
    const misses = this.#misses(session);
    if (Date.now() - (misses.get(record.id) ?? 0) < ASK_AGAIN_MS) return false;
    // Another account's folder is closed to this one, and a scheduler that is down proves nothing.
    const isFound = (await isFoundAt(session, record, this.#jobs).catch(unlessLost)) ?? false;
    if (isFound) this.#connections.attach(record.id, session.connection);
    else if (record.state !== 'sending') misses.set(record.id, Date.now());
    return isFound;
  }
}
