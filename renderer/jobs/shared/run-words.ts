import type { RunFacts } from '../../../core/study/provenance/two-runs.ts';
import { durationInWords } from '../../../core/words.ts';

export const momentInWords = (milliseconds: number): string =>
  new Date(milliseconds).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export function ranInWords({ job: { startedAt, endedAt } }: RunFacts): string {
  if (!startedAt) return 'It has not started';
  return (
    momentInWords(startedAt) + (endedAt ? `, for ${durationInWords(Math.max(0, endedAt - startedAt) / 1000)}` : '')
  );
}
