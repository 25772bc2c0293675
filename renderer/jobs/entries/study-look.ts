import CircleDashed from '@lucide/svelte/icons/circle-dashed';
import type { Study } from '../../../core/study/study.ts';
import type { Submission } from '../../../core/study/submission.ts';
import type { StatusLook } from '../../ui/Status.svelte';
import { submissionLook } from '../shared/states.ts';

/** As if its latest submission had every case's latest run. */
export function asOneSubmission({ latest, counts, outlook }: Study): Submission {
  return {
    ...latest,
    counts,
    outlook,
    jobs: Object.values(counts).reduce((sum, each) => sum + each),
    reruns: undefined,
  };
}

export function studyLook(study: Study): StatusLook {
  const whole = asOneSubmission(study);
  const isNotRun = !whole.jobs && whole.state !== 'not-sent';
  return isNotRun ? { icon: CircleDashed, word: 'Not run', tone: 'muted' } : submissionLook(whole);
}
