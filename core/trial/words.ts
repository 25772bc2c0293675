import type { TrialResult } from '../api/trial.ts';
import { durationInWords } from '../words.ts';

/** What follows "Job 3", such as "failed with exit code 2 after 5 s". */
export function endingInWords({ ending, exitCode, reason, seconds }: TrialResult): string {
  const after = seconds !== null && seconds >= 1 ? ` after ${durationInWords(seconds)}` : '';
  if (ending === 'held') return `is held: ${reason ?? 'no reason was given'}`;
  if (ending === 'stopped') return `was stopped${after}`;
  if (ending === 'out-of-time') return `was still running${after}, and was stopped`;
  return exitCode === null ? `was ended by ${reason}${after}` : `${ending} with exit code ${exitCode}${after}`;
}
