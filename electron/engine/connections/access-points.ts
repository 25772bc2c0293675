import type { AccessPointCalls, Scheduler } from '../../../core/api/access-points.ts';
import { storeCredential } from '../condor/credential.ts';
import type { Host } from '../host.ts';
import type { ConnectionStore } from '../store/connection-store.ts';
import type { SubmissionService } from '../lifecycle/service.ts';
import type { Session, Sessions } from './sessions.ts';

interface Parts {
  connections: ConnectionStore;
  sessions: Sessions;
  submissions: SubmissionService;
  host: Host;
}

export function accessPointCalls({ connections, sessions, submissions, host }: Parts): AccessPointCalls {
  return {
    async listSchedulers(connection) {
      // Any scheduler's session will do, and saves a login.
      const live = sessions.peek({ ...connection, scheduler: connections.find(connection.name)?.scheduler });
      return live ? schedulersOf(live) : sessions.borrow(connection, schedulersOf);
    },

    async storeCredential(submission) {
      const session = await sessions.open(submissions.tracker.history.record(submission).connection);
      await storeCredential(session, (prompt) => host.ask(prompt));
    },
  };
}

async function schedulersOf({ condor }: Session): Promise<Scheduler[]> {
  const { stdout } = await condor('condor_status', ['-schedd', '-af:t', 'Name', 'Machine']);
  return [...stdout.matchAll(/^(.+)\t(\S+)/gm)].map(([, name, machine]) => ({ name: name!, machine: machine! }));
}
