import { existsSync } from 'node:fs';
import { Clearings } from '../../store/clearings.ts';
import { FOLDER, keyOf, Ledger, stateOf, type Delivered, type Move } from '../../store/ledger.ts';
import { cannotMove } from '../../workspace/file-errors.ts';
import { patiently, requireClosed } from '../../workspace/in-use.ts';
import type { SubmissionStore } from '../../store/submission-store.ts';
import type { Context } from '../step/context.ts';
import { datedFolderOf, freePlace, moveFile, placeIn, removeIfEmpty, replacedFolder, resultsFolder } from './aside.ts';
import { discardWaiting, placeDecks, waitingFolder, type Unmoved } from './filled.ts';
import { missingFolderOf } from './relocate.ts';

/** The history is locked while this many move. */
const FILES_AT_ONCE = 200;

/** The folders to which a submission has moved other runs' results, newest run first. */
export const earlierFolders = (ledger: Ledger, submission: number): string[] =>
  ledger.movedBy(submission).flatMap((path) => datedFolderOf(path) ?? []);

/** Keeps the submission's `setAside` true: the folder of the user's replaced files, or else of the earlier results. */
export function noteSetAside({ submissions, record }: Context, ledger: Ledger): void {
  const replaced = replacedFolder(record);
  const folder = existsSync(replaced) ? replaced : (earlierFolders(ledger, record.id)[0] ?? null);
  if (folder !== submissions.find(record.id)!.setAside) submissions.setDatedFolder(record.id, folder);
}

/** Earlier results that a submission took as inputs stay where they are. */
function exceptInputs(files: Delivered[], submissions: SubmissionStore, id: number): Delivered[] {
  const uploads = files.length ? submissions.planPart(id, 'uploads').filter(({ isFilled }) => !isFilled) : [];
  const inputs = new Set(uploads.map(({ from, standsFor }) => keyOf(standsFor ?? from)));
  return files.filter(({ home }) => !inputs.has(keyOf(home)));
}

/** The earlier results that stay since the user has changed them, unless the submission has one of that name. */
export function editedEarlier(
  ledger: Ledger,
  clearings: Clearings,
  submissions: SubmissionStore,
  id: number,
): string[] {
  const edited = clearings.earlierFiles().filter((file) => file.stamp !== FOLDER && stateOf(file) === 'edited');
  const own = new Set((edited.length ? ledger.filesOf(id) : []).map(({ home }) => keyOf(home)));
  return exceptInputs(edited, submissions, id).flatMap(({ home }) => (own.has(keyOf(home)) ? [] : home));
}

function moveWhatCan(context: Context): Unmoved[] {
  const { database, submissions, record } = context;
  const clearings = new Clearings(database, record.id);
  // In a folder that has been renamed, the files would pass for deleted.
  if (clearings.isDone() || missingFolderOf(record, [])) return [];
  clearings.setDone(false);
  const ledger = new Ledger(database);
  const earlier = clearings.earlierFiles();
  const { folders = [], files = [] } = Object.groupBy(earlier, ({ stamp }) => (stamp === FOLDER ? 'folders' : 'files'));

  const unmoved: Unmoved[] = [];
  const moveAll = (batch: Delivered[], folder: string): void => {
    const decide = (): Move[] => {
      const bound = new Set<string>();
      return batch
        .map(({ submission, origin }) => ledger.find(submission, origin)!)
        .filter((file) => file.fate === 'home' && stateOf(file) === 'intact')
        .map((file) => {
          // Otherwise its folder would come and go in Explorer at each try.
          if (record.failure?.openFile) requireClosed(file.home);
          const to = freePlace(placeIn(folder, file.home), bound);
          return { from: file.home, to, file: { ...file, fate: 'rerun', movedBy: record.id } };
        });
    };
    try {
      ledger.move(decide, moveFile);
    } catch (error) {
      // One file that is open elsewhere holds up no other.
      if (batch.length > 1) return batch.forEach((file) => moveAll([file], folder));
      unmoved.push({ proc: clearings.successorOf(batch[0]!), failure: cannotMove(batch[0]!.home, error) });
    }
  };
  for (const [submission, own] of Map.groupBy(exceptInputs(files, submissions, record.id), (file) => file.submission)) {
    const folder = resultsFolder(submissions.find(submission)!);
    for (let start = 0; start < own.length; start += FILES_AT_ONCE)
      moveAll(own.slice(start, start + FILES_AT_ONCE), folder);
  }
  for (const folder of folders.toSorted((a, b) => b.home.length - a.home.length)) {
    if (removeIfEmpty(folder.home)) ledger.forget(folder);
  }
  const blocked = new Set(unmoved.map(({ proc }) => proc));
  const all = clearings.makesFolders() ? context.jobs.page(record.id, 0, Number.MAX_SAFE_INTEGER) : [];
  const filled = all.filter(({ proc, plan }) => plan.decks && !blocked.has(proc));
  unmoved.push(...placeDecks(context, ledger, filled, waitingFolder(record)));
  if (files.length || filled.length) noteSetAside(context, ledger);
  if (unmoved.length) return unmoved;
  discardWaiting(waitingFolder(record));
  clearings.setDone(true);
  return unmoved;
}

/**
 * Moves the earlier results of a submission's cases into the folders of the runs that made them, and puts its own decks in
 * their place. Call it once the pool has the jobs, as often as you like.
 */
export async function moveEarlierAside(context: Context): Promise<Unmoved[]> {
  let unmoved: Unmoved[] | undefined;
  await patiently(() => {
    unmoved = moveWhatCan(context);
    const open = unmoved.find(({ failure }) => failure.openFile);
    if (open && !context.record.failure) throw open.failure;
  }).catch((error: unknown) => {
    if (!unmoved) throw error;
  });
  return unmoved!;
}
