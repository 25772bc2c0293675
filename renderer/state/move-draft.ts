import { moveJob, type Move } from '../../core/builders/move-job.ts';
import { PerchError } from '../../core/errors.ts';
import { withFacts } from '../../core/submit/facts-loop.ts';
import { noFacts } from '../../core/submit/world.ts';
import { analysis } from './analysis.svelte.ts';
import { perch } from './bridge.ts';
import { draft } from './draft.svelte.ts';
import { notices } from './notices.svelte.ts';

/** The draft's text for a copy in another folder. */
export function moveDraft(folder: string): Promise<Move> {
  const { text } = draft;
  const world = { ...analysis.world(), facts: noFacts() };
  return withFacts(world, (known) => moveJob(text, known, folder), perch.findFacts);
}

/** Says what became of the paths that started in `from`. */
export function tellOfMove({ isSameJob, startsInOldFolder, listsMatches }: Move, from: string): void {
  if (!isSameJob) {
    const message = `Saved, but Perch could not keep every path leading to ${from}. Check the job’s files in Review before you submit.`;
    return notices.fail(new PerchError('paths-left-behind', message));
  }
  const results = startsInOldFolder ? ', and its results land there too' : '';
  const matches = listsMatches ? ' The files that matched are now listed by name.' : '';
  notices.show(`Saved. The job still takes its files from ${from}${results}.${matches}`, 'info');
}
