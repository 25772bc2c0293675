// Open, Save and Close, for every kind of document. None of them loses a change without asking.
import * as v from 'valibot';
import { isZip } from '../../core/api/archive.ts';
import { toFailure } from '../../core/errors.ts';
import { parseDocument, type SubmitDocument } from '../../core/submit/document.ts';
import { basename, dirname, join } from '../../core/submit/paths.ts';
import { applyEdits, type Edit } from '../../core/text.ts';
import { perch } from '../state/bridge.ts';
import { computer } from '../state/computer.ts';
import { history } from '../state/history.svelte.ts';
import { Kept } from '../state/memory.svelte.ts';
import { attempt, notices } from '../state/notices.svelte.ts';
import { readText, writeText } from '../state/text-files.svelte.ts';
import { inTurnWithDialogs } from '../ui/Dialog.svelte';
import type { Document } from './document.svelte.ts';
import { isSamePath, kindOfFile } from './names.ts';
import type { Kind } from './stored.ts';
import { tabs } from './tabs.svelte.ts';

const MOST_RECENT = 8;
const { platform } = computer;
const allFiles = { name: 'All files', extensions: ['*'] };
const submitEndings = ['sub', 'submit', 'condor', 'job', 'jdl', 'txt'];
const studyFiles = { name: 'Submit files and exported studies', extensions: [...submitEndings, 'zip'] };
const dialogs = {
  job: {
    open: 'Open a submit file',
    save: 'Save the job',
    untitled: 'this job',
    filters: [{ name: 'Submit files', extensions: submitEndings }, allFiles],
  },
  // The main file, condor_config, has no extension.
  rules: { open: 'Open a configuration file', save: 'Save the rules', untitled: 'these rules', filters: [allFiles] },
};

/** The submit files last opened or saved, newest first. */
export const recentFiles = new Kept('recentFiles', v.array(v.string()), []);

function setRecent(path: string, isRecent: boolean): void {
  const others = recentFiles.value.filter((other) => !isSamePath(other, path, platform));
  recentFiles.value = isRecent ? [path, ...others].slice(0, MOST_RECENT) : others;
  void perch.listRecentFiles(recentFiles.value);
}

/** Shows the results that came with a colleague's study, the first time that it is opened. */
async function adoptRuns(path: string): Promise<void> {
  const { submission, note } = (await perch.adoptRuns(path)) ?? {};
  if (note) notices.show(note, 'info');
  if (submission) await history.open(submission, true);
}

async function unpack(path: string): Promise<void> {
  const title = `Choose where to unpack ${basename(path, platform)}`;
  const [folder] = await perch.choosePaths({ title, kind: 'folder', start: computer.documents });
  if (folder) await open(await perch.unpackStudy({ path, folder }));
}

/** Opens a file in a tab, or brings its tab forward. `usual` is its kind where its name does not say. */
export async function open(path: string, usual: Kind = 'job'): Promise<void> {
  if (isZip(path)) return unpack(path);
  const read = (): ReturnType<typeof readText> =>
    readText(path).catch((error: unknown) => {
      if (toFailure(error).code === 'file-missing') setRecent(path, false);
      throw error;
    });
  // `perch FILE` can come at any moment, and must not take the tab from under a dialog.
  const file = tabs.at(path) ? undefined : await inTurnWithDialogs(read);
  await inTurnWithDialogs(async () => {
    if (file && !tabs.at(path)) tabs.add(kindOfFile(path) ?? usual, file);
    const draft = tabs.at(path);
    if (!draft) return;
    tabs.show(draft);
    if (draft.kind === 'job') setRecent(draft.path!, true);
    if (!file) await draft.lookAtDisk();
  });
  if (file) await adoptRuns(file.path);
}

/** One that fails does not keep the others shut. */
export async function openAll(paths: readonly string[], usual?: Kind): Promise<void> {
  for (const path of paths) await attempt(() => open(path, usual));
}

export async function chooseAndOpen(): Promise<void> {
  const { kind, folder } = tabs.shown ?? tabs.job;
  const title = dialogs[kind].open;
  const filters = kind === 'job' ? [studyFiles, allFiles] : dialogs[kind].filters;
  await openAll(await perch.choosePaths({ title, kind: 'files', start: folder, filters }), kind);
}

/** Opens a job as it was submitted: its own file where that still says the same, and a copy otherwise. */
export async function openAsSubmitted(path: string, text: string): Promise<void> {
  const onDisk = await perch.readTextFile(path).catch(() => undefined);
  if (onDisk?.text === text && (tabs.at(path)?.text ?? text) === text) return open(path);
  // Under the file's own name, the next Submit would save this over what the file says now.
  const folder = dirname(path, platform);
  const copy = tabs.all.find((draft) => !draft.path && draft.folder === folder && draft.text === text);
  if (copy) tabs.show(copy);
  else tabs.add('job', { text, encoding: onDisk?.encoding ?? 'utf-8', folder });
  notices.show(`${basename(path, platform)} is no longer as it was submitted, so this is a copy.`, 'info');
}

/** The document takes the path, and the text that it needs there, only once they are on disk. */
async function write(draft: Document, path: string): Promise<boolean> {
  if (draft.isClosed) return false;
  const before = draft.text;
  const copy = await draft.copyAt(path);
  const file = await writeText(copy.file);
  if (!file) return false;
  if (draft.kind === 'job') setRecent(path, true);
  if (draft.text === before) draft.model.replace(file.text);
  draft.belongTo(file);
  copy.onsaved();
  return true;
}

export async function saveAs(draft: Document, title: string = dialogs[draft.kind].save): Promise<boolean> {
  if (!(await draft.isWritten('saved'))) return false;
  const start = draft.path ?? join(draft.folder, draft.fileName, platform);
  const path = await perch.chooseSavePath({ title, start, filters: dialogs[draft.kind].filters });
  if (!path) return false;
  // The system's dialog has asked about replacing the file, but it knows nothing of another tab's changes.
  const other = tabs.all.find((each) => each !== draft && each.isAt(path));
  if (other?.isUnsaved) {
    const answer = await tabs.ask(draft, {
      title: `${other.name} is open in another tab`,
      text: 'That tab has changes that are not saved. Replacing the file closes it, and loses them.',
      answers: ['Choose another name…', 'Replace it'],
    });
    if (answer !== 'Replace it') return answer !== undefined && saveAs(draft, title);
  }
  if (!(await write(draft, path))) return false;
  if (other) tabs.remove(other);
  return true;
}

export async function save(draft: Document): Promise<boolean> {
  if (!(await draft.isWritten('saved'))) return false;
  const { path, origin } = draft;
  if (!path) return saveAs(draft);
  const onDisk = await perch.readTextFile(path).catch(toFailure);
  // A file that can no longer be read was changed too. One that has gone is put back.
  if ('code' in onDisk ? onDisk.code !== 'file-missing' : onDisk.text !== origin.text) {
    const answer = await tabs.ask(draft, {
      title: `${draft.name} was changed by another program`,
      text: 'Saving over it would lose those changes.',
      answers: ['Save as…', 'Save over it'],
    });
    if (answer !== 'Save over it') return answer !== undefined && saveAs(draft);
  } else if (draft.kind === 'job' && !('code' in onDisk) && !draft.isChanged) return true;
  return write(draft, path);
}

/** Asks only where something would be lost. False when the user would rather keep the tab. */
export async function close(draft: Document): Promise<boolean> {
  await draft.editsWritten();
  // A disk that has stopped answering must not hold the tab open.
  if (!draft.isUnsaved) await Promise.race([draft.lookAtDisk(), new Promise((resolve) => setTimeout(resolve, 1000))]);
  if (draft.isUnsaved) {
    const { path, name, kind, isGoneFromDisk } = draft;
    const answer = await tabs.ask(draft, {
      title: `Save ${isGoneFromDisk ? name : path ? `the changes to ${name}` : dialogs[kind].untitled}?`,
      text: isGoneFromDisk
        ? 'Its file has been moved or deleted, so this may be the only copy.'
        : 'Changes that you don’t save will be lost.',
      answers: ['Save', 'Don’t save'],
    });
    if (!answer || (answer === 'Save' && !(await save(draft)))) return false;
  }
  if (!draft.isClosed) tabs.remove(draft);
  return true;
}

/** Stops at the first that the user keeps. */
export async function closeAll(drafts: readonly Document[]): Promise<void> {
  for (const draft of drafts) if (!(await close(draft))) return;
}

/** Changes a job's file for good, through its tab if it has one. False where it was not saved. */
export async function changeJobFile(path: string, change: (doc: SubmitDocument) => Edit[]): Promise<boolean> {
  const draft = tabs.at(path);
  if (draft) {
    await draft.lookAtDisk();
    if (!draft.isChanged) draft.settleChangeOnDisk('reload');
    draft.edit(change(draft.doc));
    return save(draft);
  }
  const file = await readText(path);
  return Boolean(file && (await writeText({ ...file, text: applyEdits(file.text, change(parseDocument(file.text))) })));
}

/** Looks for changes that were made to the open files from outside their tabs. */
export async function lookForChangeOnDisk(): Promise<void> {
  await Promise.all(tabs.all.map((draft) => draft.lookAtDisk()));
}
