// A folder of the user's that has been renamed or moved is asked for, and never made again.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { Database } from 'better-sqlite3';
import { PerchError } from '../../../../core/errors.ts';
import { followFolder } from '../../store/follow-folder.ts';
import type { JobRecord } from '../../store/submission-jobs.ts';
import type { SubmissionRecord } from '../../store/submission-store.ts';

/** The submit file's folder if that is missing, or else the highest missing folder on the way to one of the jobs'. */
export function missingFolderOf({ file }: SubmissionRecord, jobs: readonly JobRecord[]): string | undefined {
  if (!existsSync(dirname(file))) return dirname(file);
  let missing = jobs.map(({ plan }) => plan.folder).find((folder) => !existsSync(folder));
  while (missing && missing !== dirname(missing) && !existsSync(dirname(missing))) missing = dirname(missing);
  return missing;
}

export function relocate(database: Database, missing: string, picked: string): void {
  let [from, to] = [missing, resolve(picked)];
  if (!statSync(to, { throwIfNoEntry: false })?.isDirectory())
    throw new PerchError('file-missing', `${to} is not a folder. Give the folder that ${from} has become.`);
  // Where it was a folder above it that was renamed, its neighbours have moved too.
  while (basename(from) === basename(to) && from !== dirname(from) && !existsSync(dirname(from)))
    [from, to] = [dirname(from), dirname(to)];
  followFolder(database, from, to);
}
