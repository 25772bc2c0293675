import { plural } from '../../core/words.ts';
import { perch } from '../state/bridge.ts';
import { history } from '../state/history.svelte.ts';
import { attempt, notices } from '../state/notices.svelte.ts';

async function mark(submission: number, as: 'failed' | 'succeeded'): Promise<void> {
  const marked = await perch.markJobs({ submission, procs: [...history.chosenJobs], as });
  const other = as === 'failed' ? 'succeeded' : 'failed';
  notices.show(marked ? `Marked ${plural(marked, 'job')} as ${as}.` : `None of the selected jobs has ${other}.`);
}

/** Menu items for the selected jobs. */
export function markingItems(submission: number): { label: string; hint: string; run: () => unknown }[] {
  if (!history.chosenJobs.length) return [];
  const hint = `${plural(history.chosenJobs.length, 'selected job')}`;
  return (['failed', 'succeeded'] as const).map((as) => ({
    label: `Mark as ${as}`,
    hint,
    run: () => attempt(() => mark(submission, as)),
  }));
}
