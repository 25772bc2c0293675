import { parseDocument, type SubmitDocument } from '../../core/submit/document.ts';
import { edited, editsTo } from '../../core/submit/edit.ts';
import type { Edit } from '../../core/text.ts';
import { readText } from '../state/text-files.svelte.ts';
import { changeJobFile } from './files.ts';
import { tabs } from './tabs.svelte.ts';

/** Rises with each edit, for what shows a study that has no tab. */
export const studyEdits = $state({ count: 0 });

/** A submit file as its tab has it, or else as it is on disk. */
export async function readStudy(file: string): Promise<SubmitDocument | undefined> {
  const text = tabs.at(file)?.text ?? (await readText(file))?.text;
  return text === undefined ? undefined : parseDocument(text);
}

/**
 * Makes the changes in turn, as one thing to undo, and saves them. In a tab that has unsaved edits they join those,
 * which are the user's to save. False where nothing was changed.
 */
export async function editStudy(file: string, ...changes: ((doc: SubmitDocument) => Edit[])[]): Promise<boolean> {
  const all = (doc: SubmitDocument): Edit[] =>
    editsTo(doc, changes.reduce((now, change) => edited(now, change(now)), doc).text);
  const draft = tabs.at(file);
  if (draft?.isUnsaved) draft.edit(all(draft.doc));
  else if (!(await changeJobFile(file, all))) return false;
  studyEdits.count++;
  return true;
}
