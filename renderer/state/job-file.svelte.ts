// New, Open and Save, none of which loses a change without asking.
import type { TextFile } from '../../core/api/workspace.ts';
import { readJobName } from '../../core/builders/program-script.ts';
import { toFailure } from '../../core/errors.ts';
import { parseDocument, type SubmitDocument } from '../../core/submit/document.ts';
import { dirname, join, relative } from '../../core/submit/paths.ts';
import { applyEdits, type Edit } from '../../core/text.ts';
import { perch } from './bridge.ts';
import { computer } from './computer.ts';
import { blankOrigin, draft, type Origin } from './draft.svelte.ts';
import { offerToSave, saveDespiteChange } from './file-questions.ts';
import { withItemsBeside } from './item-file.ts';
import { rowsWritten } from './kept-rows.ts';
import { late } from './late.svelte.ts';
import { fieldsAreWritten } from './marked-fields.ts';
import { navigation } from './navigation.svelte.ts';
import { questions } from './question.svelte.ts';
import { readText } from './read-text.ts';
import { recentFiles } from './recent-files.svelte.ts';
import { writeText } from './write-text.ts';

const filters = [
  { name: 'Submit files', extensions: ['sub', 'submit', 'condor', 'job', 'jdl', 'txt'] },
  { name: 'All files', extensions: ['*'] },
];

export const jobFile: {
  /** The file as it now is on disk, when something else has changed it. */
  changedOnDisk: TextFile | undefined;
} = $state({ changedOnDisk: undefined });

/** Waits for the text to say all that the forms show. If a marked field keeps it from that, nothing is `done`. */
export async function draftIsWritten(done: string): Promise<boolean> {
  if (!fieldsAreWritten('builder', done)) return false;
  await rowsWritten();
  return true;
}

async function mayLeaveDraft(): Promise<boolean> {
  await rowsWritten();
  if (!draft.isChanged) return true;
  navigation.screen = 'builder';
  return offerToSave(draft.path ? `the changes to ${draft.name}` : 'this job', save);
}

function show(origin: Origin, text?: string): void {
  draft.start(origin, text);
  jobFile.changedOnDisk = undefined;
  navigation.screen = 'builder';
  navigation.step = 'program';
}

/** Puts another job in the builder. False when the user would rather keep the present one. */
export async function startJob(origin: Origin = blankOrigin, text?: string): Promise<boolean> {
  if (!(await mayLeaveDraft())) return false;
  show(origin, text);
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
  if (!file || !(await mayLeaveDraft())) return;
  // Answering Save may have changed this very file.
  show(draft.path === path ? draft.origin : file);
  recentFiles.add(path);
}

/** Saves the draft at `path`, as `text`. The draft takes both only once they are on disk, and only if it is still there. */
async function write(path: string, text: string = draft.text): Promise<boolean> {
  const isThisJob = stillThisJob();
  const { origin, text: before } = draft;
  const file = await writeText({ path, text: await withItemsBeside(path, text), encoding: origin.encoding });
  if (!file) return false;
  recentFiles.add(path);
  if (!isThisJob()) return false;
  if (draft.text === before) draft.model.replace(file.text);
  draft.origin = file;
  jobFile.changedOnDisk = undefined;
  return true;
}

function suggestedName(): string {
  const program = readJobName(draft.doc);
  return `${/^[\p{L}\d][\p{L}\d _-]*/u.exec(program)?.[0].replace(/[ _-]+$/, '') ?? 'job'}.sub`;
}

/** Work that waits for the user or the disk is dropped if another job is opened meanwhile. */
export function stillThisJob(): () => boolean {
  const { generation } = draft;
  return () => draft.generation === generation;
}

export async function saveAs(title: string = 'Save the job'): Promise<boolean> {
  if (!(await draftIsWritten('saved'))) return false;
  const { platform } = computer;
  const isThisJob = stillThisJob();
  const start = draft.path ?? join(draft.folder, suggestedName(), platform);
  const path = await perch.chooseSavePath({ title, start, filters });
  if (!path || !isThisJob()) return false;
  const { folder, path: oldPath, origin, text } = draft;
  // Until a file is picked for it, an untitled job's paths start from nowhere.
  const isMoving = Boolean(oldPath ?? origin.folder) && relative(folder, dirname(path, platform), platform) !== '';
  const move = isMoving ? await (await late.load()).moveDraft(dirname(path, platform)) : undefined;
  if (!isThisJob() || !(await write(path, move?.text))) return false;
  if (move && (move.text !== text || !move.isSameJob) && (oldPath || !move.isSameJob)) {
    (await late.load()).tellOfMove(move, folder);
  }
  return true;
}

export async function save(): Promise<boolean> {
  if (!(await draftIsWritten('saved'))) return false;
  const { path, origin } = draft;
  if (!path) return saveAs();
  const isThisJob = stillThisJob();
  const onDisk = await perch.readTextFile(path).catch(toFailure);
  const saveOver = async (): Promise<boolean> => isThisJob() && write(path);
  // A file that can no longer be read was changed too. One that has gone is put back.
  const isAsLeft = 'code' in onDisk ? onDisk.code === 'file-missing' : onDisk.text === origin.text;
  if (!isAsLeft) return saveDespiteChange(draft.name, { saveOver, saveAs });
  return 'code' in onDisk || draft.isChanged ? saveOver() : isThisJob();
}

export async function lookForChangeOnDisk(): Promise<void> {
  const { origin } = draft;
  // A file that has gone, or is being written, is no reason to interrupt: Save looks again.
  const file = origin.path ? await perch.readTextFile(origin.path).catch(() => undefined) : undefined;
  if (draft.origin === origin) jobFile.changedOnDisk = file?.text === origin.text ? undefined : file;
}

/** Before submitting a draft that has no changes of its own, while its file has. False where the user cancels. */
export async function catchUpWithDisk(): Promise<boolean> {
  await lookForChangeOnDisk();
  if (!jobFile.changedOnDisk || draft.isChanged) return true;
  const answer = await questions.ask({
    title: `${draft.name} was changed by another program`,
    text: 'The window still shows it as it was before. Submitting that would save over the changes.',
    answers: ['Reload and submit', 'Save over it'],
  });
  if (answer) settleChangeOnDisk(answer === 'Save over it' ? 'keep' : 'reload');
  return answer !== undefined;
}

/** Changes a job's file for good, through the builder if it is open there. False where it was not saved. */
export async function changeJobFile(path: string, change: (doc: SubmitDocument) => Edit[]): Promise<boolean> {
  if (draft.path === path) {
    await lookForChangeOnDisk();
    if (!draft.isChanged) settleChangeOnDisk('reload');
    draft.edit(change(draft.doc));
    return save();
  }
  const file = await readText(path);
  return Boolean(file && (await writeText({ ...file, text: applyEdits(file.text, change(parseDocument(file.text))) })));
}

/** Reloading can be undone. */
export function settleChangeOnDisk(choice: 'reload' | 'keep'): void {
  const file = $state.snapshot(jobFile.changedOnDisk);
  if (!file) return;
  if (choice === 'reload') draft.model.replace(file.text);
  draft.origin = file;
  jobFile.changedOnDisk = undefined;
}
