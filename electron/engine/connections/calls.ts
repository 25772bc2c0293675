import { isDeepStrictEqual } from 'node:util';
import type { ConnectionCalls, Scheduler, TestResult } from '../../../core/api/connections.ts';
import { accessPointKey, addressInWords, type Connection } from '../../../core/connection.ts';
import { storeCredential } from '../condor/credential.ts';
import type { ConnectionStore } from '../store/connection-store.ts';
import type { Hop } from '../transport/ssh/route.ts';
import type { Host } from './host.ts';
import type { Logins } from './logins.ts';
import type { PoolSnapshots } from './pool-snapshots.ts';
import type { Session } from '../condor/session.ts';
import type { Sessions } from './sessions.ts';

interface Parts {
  connections: ConnectionStore;
  logins: Logins;
  sessions: Sessions;
  snapshots: PoolSnapshots;
  host: Host;
  connectionOf(submission: number): Connection;
}

export function connectionCalls(parts: Parts): Omit<ConnectionCalls, 'answerPrompt'> {
  const { connections, logins, sessions, snapshots, host, connectionOf } = parts;

  const hopsOf = (connection: Connection): Hop[] => logins.hopsOf(connection);

  return {
    listConnections: async () => connections.list(),

    async saveConnection({ connection, replaces }) {
      const old = replaces === undefined ? undefined : connections.find(replaces);
      connections.save(connection, replaces);
      if (!old) return;
      // Its name and shared folders are no part of the login, which may have cost a second factor.
      const login = (settings: Connection): unknown => ({ ...settings, name: undefined, mappings: undefined });
      const now = connections.get(connection.name);
      if (isDeepStrictEqual(login(old), login(now)))
        return old.name === now.name ? undefined : sessions.rename(old, now);
      sessions.disconnect(old);
      if (accessPointKey(old) !== accessPointKey(connection)) await snapshots.discard(connection.name);
      await logins.forgetSecrets(old);
    },

    async removeConnection(name) {
      const gone = connections.find(name);
      if (!gone) return;
      sessions.disconnect(gone);
      await snapshots.discard(name);
      connections.remove(name);
      await logins.forgetSecrets(gone);
      const nameOf = (hop: Hop): string => addressInWords(hop).toLowerCase();
      const inUse = new Set(connections.list().flatMap(hopsOf).map(nameOf));
      for (const hop of hopsOf(gone)) if (!inUse.has(nameOf(hop))) logins.store.forgetHostKey(hop);
    },

    async listSchedulers(connection) {
      // Any scheduler's session will do, and saves a login.
      const live = sessions.peek({ ...connection, scheduler: connections.find(connection.name)?.scheduler });
      return live ? schedulersOf(live) : sessions.borrow(connection, schedulersOf);
    },

    async storeCredential(submission) {
      const session = await sessions.open(connectionOf(submission));
      await storeCredential(session, (prompt) => host.ask(prompt));
    },

    testConnection: (connection) => sessions.borrow(connection, signsOfLife),
    connect: async (name) => (await sessions.open(connections.get(name))).submitter,
    refreshPool: async (name) => snapshots.take(await sessions.open(connections.get(name))),
    refreshPoolQuietly: async (name) => snapshots.take(await sessions.open(connections.get(name), { quiet: true })),
    lastPool: async (name) => snapshots.last(name),
    configuredHosts: async () => logins.configuredHosts(),
    serversOf: async (connection) => hopsOf(connection).map(({ host, port }) => ({ host, port })),
    trustedHostKey: async (address) => logins.store.hostKey(address),
    forgetHostKey: async (address) => logins.store.forgetHostKey(address),
  };
}

async function schedulersOf({ condor }: Session): Promise<Scheduler[]> {
  const { stdout } = await condor('condor_status', ['-schedd', '-af:t', 'Name', 'Machine']);
  return [...stdout.matchAll(/^(.+)\t(\S+)/gm)].map(([, name, machine]) => ({ name: name!, machine: machine! }));
}

async function signsOfLife({ condor, submitter }: Session): Promise<TestResult> {
  const pool = condor('condor_status', ['-af', 'Machine']);
  // Where both fail, the scheduler's is the failure to tell.
  pool.catch(() => {});
  await condor('condor_q', ['-totals']);
  return { submitter, machines: new Set((await pool).stdout.match(/\S+/g)).size };
}
