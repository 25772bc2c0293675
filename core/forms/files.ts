import { PerchError } from '../errors.ts';
import { liveMacrosIn } from '../macro-syntax.ts';
import type { SubmitDocument } from '../submit/document.ts';
import { commandValue, setCommand } from '../submit/edit.ts';
import { fromLiteral, literal } from '../submit/literal.ts';
import { dirname, isAbsolute, isUrl, join, relative, resolve } from '../submit/paths.ts';
import type { Platform } from '../submit/world.ts';
import type { Edit } from '../text.ts';
import { fieldText, typedPath } from './field-text.ts';
import { readRuns } from './runs.ts';

/** In a list of files, everything that the job's folder holds. */
export const WHOLE_FOLDER = './';

export function isWholeFolder(entry: string): boolean {
  return /^\.[\\/]$/.test(entry);
}

/** Commas separate, except inside a macro such as `$INT(Process,%03d)`. */
export const LIST_ENTRY = /(?:\$\w*\([^(),]*,[^()]*\)|[^,])+/g;

function readList(doc: SubmitDocument, command: string): string[] {
  const entries = fieldText(commandValue(doc, command)).match(LIST_ENTRY) ?? [];
  return entries.map((entry) => entry.trim()).filter((entry) => entry && entry !== '""');
}

function listValue(doc: SubmitDocument, command: string, entries: readonly string[]): string | undefined {
  const before = commandValue(doc, command) ?? '';
  const separator = readList(doc, command).length > 1 && !before.includes(', ') ? ',' : ', ';
  return entries.map(typedPath).filter(Boolean).join(separator) || undefined;
}

/** A real file's path as a submit file names it. A relative one gets the slashes that every platform reads. */
export function pathValue(path: string): string {
  return literal(isAbsolute(path) ? path : path.replaceAll('\\', '/'));
}

export function readInputs(doc: SubmitDocument): string[] {
  return readList(doc, 'transfer_input_files');
}

export function inputsValue(doc: SubmitDocument, entries: readonly string[]): string | undefined {
  return listValue(doc, 'transfer_input_files', entries);
}

export function writeInputs(doc: SubmitDocument, entries: readonly string[]): Edit[] {
  return setCommand(doc, 'transfer_input_files', inputsValue(doc, entries));
}

/** The inputs with real files added, each once. */
export function withInputs(entries: readonly string[], paths: readonly string[]): string[] {
  const withComma = paths.find((path) => path.includes(','));
  if (withComma) {
    const message = `HTCondor cannot list "${withComma}", because of the comma. Rename it, or add the folder it is in.`;
    throw new PerchError('comma-in-name', message);
  }
  return [...new Set([...entries, ...paths.map(pathValue)])];
}

/** `top` is HTCondor's own default: new files, but no subfolders. */
export interface Results {
  kind: 'everything' | 'top' | 'listed';
  files: string[];
}

export function readResults(doc: SubmitDocument): Results {
  if (!commandValue(doc, 'transfer_output_files')) return { kind: 'top', files: [] };
  const files = readList(doc, 'transfer_output_files');
  return files.length === 1 && isWholeFolder(files[0]!) ? { kind: 'everything', files: [] } : { kind: 'listed', files };
}

export function writeResults(doc: SubmitDocument, { kind, files }: Results): Edit[] {
  const listed = listValue(doc, 'transfer_output_files', files) ?? '""';
  return setCommand(doc, 'transfer_output_files', { everything: WHOLE_FOLDER, top: undefined, listed }[kind]);
}

export type Transfer = 'YES' | 'IF_NEEDED' | 'NO';

export function readTransfer(doc: SubmitDocument): Transfer | undefined {
  const value = (commandValue(doc, 'should_transfer_files') || 'IF_NEEDED').toUpperCase();
  return (['YES', 'IF_NEEDED', 'NO'] as const).find((known) => known === value);
}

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

/** The one file that an input is for all jobs. Undefined where each has its own. */
export function sharedFile(doc: SubmitDocument, home: Home, entry: string): string | undefined {
  if (!entry || isUrl(entry) || liveMacrosIn(entry).length > 0 || /[\\/]$/.test(entry)) return undefined;
  const files = new Set(jobFolders(doc, home).map((folder) => resolve(folder, fromLiteral(entry), home.platform)));
  const [file] = files;
  return files.size === 1 && !file!.includes(EACH_JOB) ? file : undefined;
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
