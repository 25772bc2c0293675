import { existsSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import type { Database } from 'better-sqlite3';
import type { Away, ResultFile, Whereabouts } from '../../../core/study/result-files.ts';
import type { ResultCalls } from '../../../core/api/results.ts';
import { PerchError } from '../../../core/errors.ts';
import { Clearings } from '../store/clearings.ts';
import { Ledger, stateOf } from '../store/ledger.ts';
import { LeftStore } from '../store/left-results.ts';
import type { JobRecord } from '../store/submission-jobs.ts';
import type { SubmissionRecord } from '../store/submission-store.ts';
import type { Context } from './step/context.ts';
import type { Tracker } from './step/tracker.ts';
import { repointJobs } from './holds/actions.ts';
import { datedFolderOf, replacedFolder } from './results/aside.ts';
import { earlierFolders, editedEarlier } from './results/earlier.ts';
import { discardLeft, fetchLeft, removeRootIfFetched } from './results/left-on-pool.ts';
import { missingFolderOf, relocate } from './results/relocate.ts';

const nameIn = (folder: string, path: string): string => relative(folder, path).replaceAll(sep, '/');

/** A submission's results: those that have come, wherever they are now, and those that wait on the access point. */
export function resultCalls(database: Database, tracker: Tracker): ResultCalls {
  const { history } = tracker;
  const storeOf = (id: number): LeftStore => new LeftStore(database, history.record(id).id);
  const allJobs = (id: number): JobRecord[] => history.jobs.page(id, 0, -1);
  const andTidy = (id: number, step: (context: Context) => Promise<void>): Promise<void> =>
    tracker.act(id, async (context) => {
      await step(context);
      if (context.record.state === 'finished') await removeRootIfFetched(context);
    });

  function listFiles({ id, file }: SubmissionRecord, only: number | undefined): ResultFile[] {
    const jobs = only === undefined ? allJobs(id) : history.jobs.page(id, only, 1);
    const plans = new Map(jobs.map(({ proc, plan }) => [proc, plan]));
    return new Ledger(database).filesOf(id, only).map(({ proc, home, stamp, path, fate }) => {
      const plan = plans.get(proc ?? -1);
      const name = nameIn(plan?.folder ?? dirname(file), home);
      return {
        proc,
        job: plan?.label ?? null,
        name,
        bytes: parseInt(stamp),
        path,
        state: stateOf({ path, stamp }),
        fate,
      };
    });
  }

  /** A job's own folder matters only while results wait for it. */
  function missingFolder(record: SubmissionRecord): string | undefined {
    const { id, failure } = record;
    const due = failure?.code === 'folder-moved' ? history.jobs.unfetched(id) : [];
    const waiting = storeOf(id)
      .jobs()
      .flatMap((proc) => history.jobs.page(id, proc, 1));
    return missingFolderOf(record, [...due, ...waiting]);
  }

  function whereabouts(record: SubmissionRecord): Whereabouts {
    const ledger = new Ledger(database);
    const top = dirname(record.file);
    const clearings = new Clearings(database, record.id);
    // A loss no longer matters once its case has been sent again.
    const isMadeGood = (): boolean =>
      ledger.filesOf(record.id).every(({ fate, proc }) => fate !== 'lost' || clearings.isSuperseded(proc));
    const fates = ledger.fates(record.id).filter(({ fate }) => fate !== 'lost' || !isMadeGood());
    const away = fates.flatMap(({ fate, files, home, path }): Away[] => {
      const folder = (path && datedFolderOf(path)) ?? null;
      return fate === 'home' ? [] : [{ fate, files, example: home.endsWith(sep) ? '' : nameIn(top, home), folder }];
    });
    const replaced = replacedFolder(record);
    const edited = record.cluster === null ? [] : editedEarlier(ledger, clearings, history.submissions, record.id);
    return {
      folder: (away.length === fates.length && away.find(({ folder }) => folder)?.folder) || top,
      away,
      earlier: earlierFolders(ledger, record.id).filter((folder) => existsSync(folder)),
      leftOver: edited.map((home) => nameIn(top, home)),
      replaced: existsSync(replaced) ? replaced : null,
      missingFolder: missingFolder(record) ?? null,
    };
  }

  return {
    listResultFiles: async ({ submission, proc }) => listFiles(history.record(submission), proc),
    whereabouts: async (submission) => whereabouts(history.record(submission)),
    async relocateFolder({ submission, to }) {
      const record = history.record(submission);
      const from = missingFolder(record) ?? missingFolderOf(record, allJobs(submission));
      if (!from)
        throw new PerchError('folder-in-place', `The folders of submission ${submission} are where they were.`);
      const moved = relocate(database, from, to);
      history.announce(submission);
      for (const { id, root } of moved) await tracker.act(id, (context) => repointJobs(context, root));
    },
    countLeftResults: async (submission) => storeOf(submission).tally(),
    listLeftResults: async ({ submission, offset, limit }) => storeOf(submission).page(offset, limit),
    fetchLeftResults: ({ submission, ids }) => andTidy(submission, (context) => fetchLeft(context, ids)),
    discardLeftResults: ({ submission, ids }) => andTidy(submission, (context) => discardLeft(context, ids)),
  };
}
