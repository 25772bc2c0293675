import { existsSync } from 'node:fs';
import { PerchError, toFailure } from '../../../../core/errors.ts';
import { Clearings } from '../../store/clearings.ts';
import { FOLDER, keyOf, Ledger, stateOf, type Delivered, type Move } from '../../store/ledger.ts';
import type { Context } from '../step/context.ts';
import { datedFolderOf, freePlace, moveFile, placeIn, removeIfEmpty, replacedFolder, resultsFolder } from './aside.ts';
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

/**
 * Moves the earlier results of a submission's cases into the folders of the runs that made them. Call it once the pool
 * has the jobs, as often as you like. It gives the reason if some could not move yet.
 */
export function moveEarlierAside(context: Context): PerchError | undefined {
  const { database, submissions, record } = context;
  const clearings = new Clearings(database, record.id);
  // In a folder that has been renamed, the files would pass for deleted.
  if (clearings.isDone() || missingFolderOf(record, [])) return undefined;
  clearings.setDone(false);
  const ledger = new Ledger(database);
  const earlier = clearings.earlierFiles();
  const uploads = earlier.length ? submissions.planPart(record.id, 'uploads') : [];
  const inputs = new Set(uploads.map(({ from, standsFor }) => keyOf(standsFor ?? from)));
  const { folders = [], files = [] } = Object.groupBy(earlier, ({ stamp }) => (stamp === FOLDER ? 'folders' : 'files'));

  let failure: PerchError | undefined;
  const moveAll = (batch: Delivered[], folder: string): void => {
    const decide = (): Move[] => {
      const bound = new Set<string>();
      return batch
        .map(({ submission, origin }) => ledger.find(submission, origin)!)
        .filter((file) => file.fate === 'home' && stateOf(file) === 'intact')
        .map((file) => ({
          from: file.home,
          to: freePlace(placeIn(folder, file.home), bound),
          file: { ...file, fate: 'rerun', movedBy: record.id },
        }));
    };
    try {
      ledger.move(decide, moveFile);
    } catch (error) {
      // One file that is open elsewhere holds up no other.
      if (batch.length > 1) return batch.forEach((file) => moveAll([file], folder));
      const message = `Perch can't move the earlier result ${batch[0]!.home} out of the way. Close the program that has it open, or move it yourself. The new results are kept on the access point until then.`;
      failure ??= new PerchError('cannot-save', message, toFailure(error).message);
    }
  };
  for (const [submission, own] of Map.groupBy(
    files.filter(({ home }) => !inputs.has(keyOf(home))),
    (file) => file.submission,
  )) {
    const folder = resultsFolder(submissions.find(submission)!);
    for (let start = 0; start < own.length; start += FILES_AT_ONCE)
      moveAll(own.slice(start, start + FILES_AT_ONCE), folder);
  }
  for (const folder of folders.toSorted((a, b) => b.home.length - a.home.length)) {
    if (removeIfEmpty(folder.home)) ledger.forget(folder);
  }
  if (files.length) noteSetAside(context, ledger);
  if (!failure) clearings.setDone(true);
  return failure;
}
