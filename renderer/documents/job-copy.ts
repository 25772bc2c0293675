// What a job's text must become at another path, so that it is still the same job.
import type { Move } from '../../core/forms/move-job.ts';
import { itemFileOf } from '../../core/forms/runs.ts';
import { PerchError } from '../../core/errors.ts';
import { parseDocument } from '../../core/submit/document.ts';
import { findQueue } from '../../core/submit/edit.ts';
import { noFacts, withFacts } from '../../core/submit/world.ts';
import { dirname, resolve } from '../../core/submit/paths.ts';
import { applyEdits } from '../../core/text.ts';
import { perch } from '../state/bridge.ts';
import { computer } from '../state/computer.ts';
import { attempt, notices } from '../state/notices.svelte.ts';
import type { Copy } from './document.svelte.ts';
import type { JobDocument } from './job.svelte.ts';
import { isSamePath } from './names.ts';
import type { Origin } from './stored.ts';

const { platform } = computer;

/** Whether Perch holds these rows in its own folder, until the job is saved. */
export const isHeldByPerch = (file: string): boolean => /[\\/]unsaved-items[\\/]\w+\.items$/.test(file);

const isMadeByPerch = (file: string): boolean => isHeldByPerch(file) || /-[\da-f]{6}(?:-\d+)?\.items$/.test(file);

/** The text of a submit file at that path, with a long table's rows copied beside it. The user's own list stays put. */
async function withItemsBeside(submitFile: string, text: string): Promise<string> {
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

async function moved({ text, analysis }: JobDocument, folder: string): Promise<Move> {
  const world = { ...analysis.world(), facts: noFacts() };
  // The first screen does without it.
  const { moveStudy } = await import('../../core/forms/runs/move-study.ts');
  return withFacts(world, (known) => moveStudy(text, known, folder), perch.findFacts);
}

/** Says what became of the paths that started in `from`. */
function tellOfMove({ isSameJob, startsInOldFolder, listsMatches }: Move, from: string): void {
  if (!isSameJob) {
    const message = `Saved, but Perch could not keep every path leading to ${from}. Check the job’s files in Review before you submit.`;
    return notices.fail(new PerchError('paths-left-behind', message));
  }
  const results = startsInOldFolder ? ', and its results land there too' : '';
  const matches = listsMatches ? ' The files that matched are now listed by name.' : '';
  notices.show(`Saved. The job still takes its files from ${from}${results}.${matches}`, 'info');
}

const hasTemplates = (text: string): boolean => text.includes('perch-template');

/** A file that does not get the job's unsaved changes must not keep them in its templates. */
export async function leaveAsSaved(job: JobDocument, { path, text }: Origin): Promise<void> {
  if (path && hasTemplates(text)) await (await import('./templates.ts')).restoreTemplates(job, path, text);
}

export async function copyOfJob(job: JobDocument, path: string): Promise<Copy> {
  const { folder, text, origin } = job;
  const stays = job.isHomeless || isSamePath(folder, dirname(path, platform), platform);
  const move = stays ? undefined : await moved(job, dirname(path, platform));
  const isCopy = !job.isAt(path) && Boolean(move ?? origin.path);
  let copied = await withItemsBeside(path, move?.text ?? text);
  if (isCopy && hasTemplates(text)) copied = await (await import('./templates.ts')).withTemplatesFor(job, path, copied);
  return {
    file: { path, text: copied, encoding: origin.encoding },
    onsaved() {
      if (isCopy) void leaveAsSaved(job, origin);
      if (move && (!move.isSameJob || (origin.path && move.text !== text))) tellOfMove(move, folder);
    },
  };
}
