import type { Database } from 'better-sqlite3';
import { remembered } from '../../../../core/remember.ts';
import type { Session } from '../../condor/session.ts';
import type { Host } from '../../connections/host.ts';
import type { JobStore } from '../../store/submission-jobs.ts';
import type { SubmissionRecord, SubmissionStore } from '../../store/submission-store.ts';
import type { Values } from '../../values/values.ts';
import type { UserFiles } from '../../workspace/user-files.ts';
import type { Lease } from './lease.ts';

/** What a step of sending, settling, following or fetching works with. */
export interface Context {
  database: Database;
  submissions: SubmissionStore;
  jobs: JobStore;
  files: UserFiles;
  values: Values;
  host: Host;
  session: Session;
  lease: Lease;
  /** As it was when the step began. */
  record: SubmissionRecord;
  /** Tells the host how the submission stands now. */
  announce(): void;
  /** Says whether the submission could just be looked at. */
  setLive(isLive: boolean): void;
}

/** Writes to the history, all or nothing, unless the lease has passed to another. */
export function commit({ database, lease }: Pick<Context, 'database' | 'lease'>, write: () => void): void {
  database
    .transaction(() => {
      lease.confirm();
      write();
    })
    .immediate();
}

/** Gives each session a map of its own, for what was asked over it. A new login starts afresh. */
export function perSession<Key, Value>(): (session: Session) => Map<Key, Value> {
  const maps = new WeakMap<Session, Map<Key, Value>>();
  return (session) => remembered(maps, session, () => new Map());
}
