// New, Open and Save, none of which loses a change without asking.
import type { TextFile } from '../../core/api/workspace.ts';
import { moveJob } from '../../core/builders/move-job.ts';
import { toFailure } from '../../core/errors.ts';
import { basename, dirname, join } from '../../core/submit/paths.ts';
import { perch } from './bridge.ts';
import { computer } from './computer.ts';
import { blankOrigin, draft, type Origin } from './draft.svelte.ts';
import { offerToSave, saveDespiteChange } from './file-questions.ts';
import { bringItemsTo } from './item-file.ts';
import { navigation } from './navigation.svelte.ts';
import { readText } from './read-text.ts';
import { recentFiles } from './recent-files.svelte.ts';

const filters = [
  { name: 'Submit files', extensions: ['sub', 'submit', 'condor', 'job', 'jdl', 'txt'] },
  { name: 'All files', extensions: ['*'] },
];

export const jobFile: {
  /** The file as it now is on disk, when something else has changed it. */
  changedOnDisk: TextFile | undefined;
} = $state({ changedOnDisk: undefined });

async function mayLeaveDraft(): Promise<boolean> {
  return !draft.isChanged || offerToSave(draft.path ? `the changes to ${draft.name}` : 'this job', save);
}

/** Puts another job in the builder. False when the user would rather keep the present one. */
export async function startJob(origin: Origin = blankOrigin, text?: string): Promise<boolean> {
  if (!(await mayLeaveDraft())) return false;
  draft.start(origin, text);
  jobFile.changedOnDisk = undefined;
  navigation.screen = 'builder';
  navigation.step = 'program';
  return true;
}

export async function open(path?: string): Promise<void> {
  path ??= (await perch.choosePaths({ title: 'Open a submit file', kind: 'file', start: draft.folder, filters }))[0];
  if (!path) return;
  if (path === draft.path) {
    navigation.screen = 'builder';
    return lookForChangeOnDisk();
  }
  const file = await readText(path).catch((error: unknown) => {
    if (toFailure(error).code === 'file-missing') recentFiles.remove(path);
    throw error;
  });
  if (file && (await startJob(file))) recentFiles.add(path);
}

async function write(path: string): Promise<void> {
  const file = { path, text: draft.text, encoding: draft.origin.encoding };
  await perch.writeTextFile(file);
  draft.origin = file;
  jobFile.changedOnDisk = undefined;
  recentFiles.add(path);
}

function suggestedName(): string {
  const program = basename(draft.value('executable') ?? '', computer.platform);
  return `${/^[\p{L}\d][\p{L}\d _-]*/u.exec(program)?.[0].replace(/[ _-]+$/, '') ?? 'job'}.sub`;
}

export async function saveAs(title: string = 'Save the job'): Promise<boolean> {
  const { platform } = computer;
  const start = draft.path ?? join(draft.folder, suggestedName(), platform);
  const path = await perch.chooseSavePath({ title, start, filters });
  if (!path) return false;
  await bringItemsTo(path);
  // Files picked for an untitled job were named from a folder that the user never chose.
  const pickedFrom = draft.path ? undefined : draft.origin.folder;
  const folder = dirname(path, platform);
  if (pickedFrom && pickedFrom !== folder) {
    draft.edit(moveJob(draft.doc, pickedFrom, folder, platform));
    draft.origin = { ...draft.origin, folder };
  }
  await write(path);
  return true;
}

export async function save(): Promise<boolean> {
  const { path } = draft;
  if (!path) return saveAs();
  const saveOver = async (): Promise<boolean> => {
    await bringItemsTo(path);
    await write(path);
    return true;
  };
  await lookForChangeOnDisk();
  return jobFile.changedOnDisk ? saveDespiteChange(draft.name, { saveOver, saveAs }) : saveOver();
}

export async function lookForChangeOnDisk(): Promise<void> {
  const { origin } = draft;
  // A file that has gone, or is being written, is no reason to interrupt: saving puts it back.
  const file = origin.path ? await perch.readTextFile(origin.path).catch(() => undefined) : undefined;
  if (draft.origin === origin) jobFile.changedOnDisk = file?.text === origin.text ? undefined : file;
}

/** Reloading can be undone. */
export function settleChangeOnDisk(choice: 'reload' | 'keep'): void {
  const file = $state.snapshot(jobFile.changedOnDisk);
  if (!file) return;
  if (choice === 'reload') draft.model.replace(file.text);
  draft.origin = file;
  jobFile.changedOnDisk = undefined;
}
