import { itemFileOf } from '../../core/builders/runs.ts';
import { findQueue } from '../../core/submit/edit.ts';
import { dirname, isAbsolute, resolve } from '../../core/submit/paths.ts';
import { perch } from './bridge.ts';
import { computer } from './computer.ts';
import { draft } from './draft.svelte.ts';
import { attempt } from './notices.svelte.ts';

/** Whether Perch holds these rows in its own folder, until the job is saved. */
export const isHeldByPerch = (file: string): boolean => /[\\/]unsaved-items[\\/]\w+\.items$/.test(file);

/** Sees to it that the draft's item file is within reach of a submit file at that path. */
export async function bringItemsTo(submitFile: string): Promise<void> {
  const { platform } = computer;
  const file = itemFileOf(draft.doc);
  if (!file) return;
  const isLeftBehind = !isAbsolute(file) && dirname(submitFile, platform) !== draft.folder;
  if (!isLeftBehind && !isHeldByPerch(file)) return;
  // A missing item file is reported, but is no reason not to save the text.
  const name = await attempt(() => perch.placeItems({ items: resolve(draft.folder, file, platform), submitFile }));
  if (name && itemFileOf(draft.doc) === file) draft.edit([{ ...findQueue(draft.doc)!.sourceRange, insert: name }]);
}
