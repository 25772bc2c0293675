import type { Attempt, Job } from '../../../core/study/submission.ts';
import { causeOf } from '../../../core/study/holds/cause.ts';
import { attemptEndInWords } from '../../../core/study/log/progress.ts';
import { exitInWords } from '../../../core/study/log/exit-words.ts';
import { durationInWords } from '../../../core/words.ts';
import { history } from '../../state/history.svelte.ts';
import { now } from './now.svelte.ts';

/** How long it ran, or has run so far. The clock stops while the submission on show is not live. */
export function runTimeInWords({ startedAt, endedAt }: Attempt): string {
  return startedAt ? durationInWords(Math.max(0, (endedAt ?? history.selected?.asOf ?? now()) - startedAt) / 1000) : '';
}

export function outcomeInWords(job: Job): string {
  if (job.state === 'held') return causeOf(job).title;
  // A job that waits with a hold reason is pausing before a retry.
  if (job.state === 'idle' && job.holdReason) return job.holdReason;
  if (job.state === 'idle' && job.attempts && job.interruption !== 'held')
    return `${attemptEndInWords(job)}; it will run again`;
  if (job.state === 'running' && job.attempts > 1) return `Attempt ${job.attempts}`;
  return job.failedBecause ?? exitInWords(job)?.title ?? '';
}
