import { getAbortSignal } from 'svelte';
import type { ChosenJob } from '../../../core/api/trial.ts';
import { useJob } from '../../documents/job.svelte.ts';
import { latestAnswer } from '../../state/latest.svelte.ts';

const PAUSE_MS = 150;

/** What the engine says of one job as it would be planned, asked at each pause in the typing. Call it from a component. */
export function plannedAnswer<Value>(
  index: () => number,
  ask: (job: ChosenJob) => Promise<Value>,
): { readonly value: Value | undefined } {
  const draft = useJob();
  return latestAnswer(async () => {
    // A new analysis may mean that files have changed.
    void draft.analysis.result;
    const [job, overtaken] = [draft.trial.chosenJob(index()), getAbortSignal()];
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    return overtaken.aborted ? undefined : ask(job);
  });
}
