import { join } from 'node:path';
import type { EngineCalls } from '../../core/api/window.ts';
import type { Connection } from '../../core/connection.ts';
import { archiveCalls } from './archive/calls.ts';
import { connectionCalls } from './connections/calls.ts';
import type { Host } from './connections/host.ts';
import { Logins } from './connections/logins.ts';
import { poolCopyCalls, PoolSnapshots } from './connections/pool-snapshots.ts';
import { Sessions } from './connections/sessions.ts';
import { historyCalls } from './history/calls.ts';
import { holdCalls } from './lifecycle/holds/calls.ts';
import { rerunCalls } from './lifecycle/reruns/calls.ts';
import { resultCalls } from './lifecycle/result-calls.ts';
import { SubmissionService } from './lifecycle/service.ts';
import type { Standings } from './lifecycle/standings/standings.ts';
import { usePresets } from './presets/calls.ts';
import { readSiteFile, siteFilePath } from './presets/read.ts';
import { storageCalls } from './storage/calls.ts';
import { ConnectionStore } from './store/connection-store.ts';
import { openDatabase } from './store/database.ts';
import { rememberedCalls } from './store/remembered.ts';
import { studyCalls } from './studies/calls.ts';
import { runCalls } from './studies/run-calls.ts';
import { tableCalls } from './table/calls.ts';
import { Tables } from './table/tables.ts';
import { trialCalls } from './trial/trials.ts';
import { valueCalls } from './values/calls.ts';
import { Values } from './values/values.ts';
import { varyCalls } from './vary/calls.ts';
import { watchCalls } from './watch/calls.ts';
import { followJobs } from './watch/follow-jobs.ts';
import { Looks } from './watch/looks.ts';
import { findFacts } from './workspace/facts.ts';
import { keepItems, placeItems } from './workspace/item-files.ts';
import { UserFiles } from './workspace/user-files.ts';
import { readWorkbook } from './workspace/workbook.ts';

export interface Engine {
  calls: Omit<EngineCalls, 'answerPrompt'>;
  sessions: Sessions;
  connections: ConnectionStore;
  submissions: SubmissionService;
  standings: Standings;
  values: Values;
  /** Follows every open submission, and a few of their running jobs, until it closes. */
  watch(): void;
  tables: Tables;
  close(): Promise<void>;
}

/** Puts the engine's parts together, for the window and the command alike. */
export async function createEngine(host: Host): Promise<Engine> {
  const siteFile = await readSiteFile(host.siteFile ?? siteFilePath(process.platform, process.env));
  const database = openDatabase(host.home, host.onDamagedHistory);
  const connections = new ConnectionStore(database);
  const logins = new Logins(host, database, siteFile.presets.hostKeys);
  const sessions = new Sessions(host, logins);
  const snapshots = new PoolSnapshots(database, connections, host.home);
  const presets = await usePresets(siteFile, { database, connections, logins, snapshots });
  const files = new UserFiles(database, host.codePage);
  const values: Values = new Values(database, files, (id) => tracker.history.announce(id));
  const submissions = new SubmissionService({ database, sessions, connections, files, values, host });
  const { tracker, standings } = submissions;
  const looks = new Looks(tracker);
  const tables = new Tables(standings, values, tracker.history.jobs);
  const studies = studyCalls(tracker);
  const results = resultCalls(database, tracker);
  const trials = trialCalls(database, host, files.read);
  const connectionOf = (id: number): Connection => tracker.connectionOf(tracker.history.record(id));

  return {
    calls: {
      ...connectionCalls({ connections, logins, sessions, snapshots, host, connectionOf }),
      ...historyCalls(tracker, standings.records),
      ...tableCalls(tables, host.home),
      ...studies,
      ...archiveCalls({ tracker, standings }, tables, { ...studies, ...results }),
      ...runCalls(tracker, standings),
      ...holdCalls(tracker, database),
      ...rememberedCalls(database),
      ...poolCopyCalls(host.home),
      ...rerunCalls(tracker),
      ...presets,
      ...trials,
      ...valueCalls(database, values, (file, text) => standings.of(file, text)),
      ...varyCalls(),
      ...watchCalls(tracker, looks),
      ...results,
      ...storageCalls(database, connections, sessions),
      readTextFile: files.read,
      describeAnsiFile: (path) => files.describeAnsi(path),
      readTextFileAs: ({ path, codePage }) => files.readAs(path, codePage),
      writeTextFile: (file) => files.write(file),
      readWorkbook,
      keepItems: (text) => keepItems(join(host.home, 'unsaved-items'), text),
      placeItems,
      findFacts: (needs) => findFacts(needs, files),
      submit: (request) => submissions.submit(request),
      runCases: (request) => submissions.runCases(request),
      dueCases: ({ file, text }) => standings.due(file, text),
      resubmit: (request) => submissions.resubmit(request),
      catchUp: (submission) => submissions.catchUp(submission),
      forget: (submission) => submissions.forget(submission),
      cancelTransfer: (transfer) => submissions.cancelTransfer(transfer),
      resumeFetching: (submission) => submissions.resumeFetching(submission),
    },
    sessions,
    connections,
    submissions,
    standings,
    values,
    watch() {
      submissions.loop.watch();
      void followJobs(tracker, looks);
    },
    tables,
    async close() {
      await trials.stopTrial();
      await Promise.all([tracker.close(), values.close()]);
      // A command has no background in which to do it.
      await submissions.loop.leftovers.remove();
      sessions.close();
      database.close();
    },
  };
}
