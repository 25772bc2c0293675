import type { JobState } from '../../../core/study/submission.ts';
import { history } from '../../state/history.svelte.ts';

/** How the selected submission's jobs are shown. */
class JobView {
  shownAs: 'table' | 'chart' = $state('table');
  readonly #shownId: number | undefined = $derived(history.selected?.id);
  /** Showing another submission clears it. */
  onlyState: JobState | undefined = $derived.by(() => void this.#shownId);
  /** What the job's pane shows. It holds from job to job, so that their residuals can be compared. */
  outputKind: 'stdout' | 'stderr' | 'file' | undefined = $derived.by(() => void this.#shownId);
  outputFile: string | undefined = $derived.by(() => void this.#shownId);
  /** The value that it plots instead, if any. Empty is the one that was added last. */
  plotted: string | undefined = $derived.by(() => void this.#shownId);
  /** The `proc` of the job whose pane is open: the one selected, or the only one. */
  readonly openJob: number | undefined = $derived.by(() => {
    if (history.selected?.jobs === 1) return 0;
    return history.chosenJobs.length === 1 ? history.chosenJobs[0] : undefined;
  });
  /** For a job that was run again: which of its runs the pane shows. Opening another job goes back to the latest. */
  openRun: 'latest' | 'own' = $derived.by(() => (void [this.#shownId, this.openJob], 'latest'));
  hasRerun: boolean = $state(false);
}

export const jobView = new JobView();
