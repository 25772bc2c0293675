import { itemFileOf } from '../../core/builders/runs.ts';
import { parseDocument } from '../../core/submit/document.ts';
import { findQueue } from '../../core/submit/edit.ts';
import { dirname, resolve } from '../../core/submit/paths.ts';
import { applyEdits } from '../../core/text.ts';
import { perch } from './bridge.ts';
import { computer } from './computer.ts';
import { attempt } from './notices.svelte.ts';

/** Whether Perch holds these rows in its own folder, until the job is saved. */
export const isHeldByPerch = (file: string): boolean => /[\\/]unsaved-items[\\/]\w+\.items$/.test(file);

const isMadeByPerch = (file: string): boolean => isHeldByPerch(file) || /-[\da-f]{6}(?:-\d+)?\.items$/.test(file);

/** The text of a submit file at that path, with a long table's rows copied beside it. The user's own list stays put. */
export async function withItemsBeside(submitFile: string, text: string): Promise<string> {
  const { platform } = computer;
  const doc = parseDocument(text);
  const file = itemFileOf(doc);
  if (!file || !isMadeByPerch(file)) return text;
  const folder = dirname(submitFile, platform);
  const items = resolve(folder, file, platform);
  if (dirname(items, platform) === folder) return text;
  // A missing item file is reported, but is no reason not to save the text.
  const name = await attempt(() => perch.placeItems({ items, submitFile }));
  return name ? applyEdits(text, [{ ...findQueue(doc)!.sourceRange, insert: name }]) : text;
}
