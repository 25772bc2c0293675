import type { SubmitDocument } from '../submit/document.ts';
import { commandValue } from '../submit/edit.ts';
import { dirname, isAbsolute, isUrl, join, relative, resolve } from '../submit/paths.ts';
import type { Platform } from '../submit/world.ts';
import { fieldText } from './field-text.ts';
import { readRuns } from './runs.ts';

// HTCondor looks for the program from the submit file's folder, but for inputs from each job's own (initialdir).

/** Where the submit file is. */
export interface Home {
  folder: string;
  platform: Platform;
}

/** Stands for the part of a path that differs from job to job. No file has it in its name. */
const EACH_JOB = '\0';

function jobFolders(doc: SubmitDocument, { folder, platform }: Home): string[] {
  const runs = readRuns(doc);
  if (runs?.mode === 'folders' && runs.folders.length > 0) {
    const parents = runs.folders.map((each) => dirname(resolve(folder, each, platform), platform));
    return [...new Set(parents)].map((parent) => join(parent, EACH_JOB, platform));
  }
  return [resolve(folder, fieldText(commandValue(doc, 'initialdir')).replace(/\$\w*\([^)]*\)/g, EACH_JOB), platform)];
}

/** One path that leads every job to a file: relative if that can be, else absolute. */
export function pathForJobs(doc: SubmitDocument, home: Home, absolute: string): string {
  // A macro of the user's own may stand for any number of folders.
  const isUnknown = readRuns(doc)?.mode !== 'folders' && /^\$(?!\(Proc)/i.test(commandValue(doc, 'initialdir') ?? '');
  const ways = new Set(jobFolders(doc, home).map((folder) => relative(folder, absolute, home.platform) || '.'));
  return ways.size === 1 && !isUnknown ? [...ways][0]! : absolute;
}

/** Whether a path means another file when read from another folder. A leading macro may be a whole path. */
export function followsFolder(entry: string): boolean {
  return !isAbsolute(entry) && !isUrl(entry) && !/^\$(?!\(DOLLAR\))/.test(entry);
}

/** A new path for an entry, with the slashes that every platform reads and the final one that sends a folder's contents. */
export function respelled(entry: string, path: string): string {
  return (isAbsolute(path) ? path : path.replaceAll('\\', '/')) + (/[\\/]$/.test(entry) ? '/' : '');
}

/** Keeps an input pointing at the same file when the jobs' folders change. One that each job has its own of stays. */
export function followFolders(entry: string, before: SubmitDocument, after: SubmitDocument, home: Home): string {
  if (!followsFolder(entry)) return entry;
  const reached = (doc: SubmitDocument): string =>
    [...new Set(jobFolders(doc, home).map((folder) => resolve(folder, entry, home.platform)))].join(EACH_JOB);
  const file = reached(before);
  if (file.includes(EACH_JOB) || file === reached(after)) return entry;
  return respelled(entry, pathForJobs(after, home, file));
}
