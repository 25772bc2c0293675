import type { Stuck } from '../api/submissions.ts';
import { plural } from '../words.ts';

export const stuckJobs = (stuck: Stuck | null): number => (stuck ? stuck.unmade + stuck.missing + stuck.endless : 0);

const sentences: Record<keyof Stuck, (jobs: string) => string> = {
  unmade: (jobs) => `The scheduler won’t queue the other ${jobs} until held ones are released or removed.`,
  missing: (jobs) => `The scheduler has no trace of ${jobs}, in its queue or its history.`,
  endless: (jobs) => `The submit file’s rules keep starting ${jobs} again, and set no limit.`,
};

/** A sentence for each reason why jobs will not end by themselves. */
export function stuckInWords(stuck: Stuck | null): { cause: keyof Stuck; text: string }[] {
  return (['missing', 'endless', 'unmade'] as const).flatMap((cause) =>
    stuck?.[cause] ? { cause, text: sentences[cause](plural(stuck[cause], 'job')) } : [],
  );
}
