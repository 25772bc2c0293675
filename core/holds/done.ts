import type { JobAction } from '../study/hold-facts.ts';
import { plural } from '../words.ts';

const words: Record<JobAction, { done: string; needs: string }> = {
  hold: { done: 'Held', needs: 'waiting or running' },
  release: { done: 'Released', needs: 'held' },
  remove: { done: 'Removed', needs: 'still in the pool' },
};

export function actionsDone(action: JobAction, jobs: number): string {
  const { done, needs } = words[action];
  return jobs ? `${done} ${plural(jobs, 'job')}.` : `There was nothing to ${action}: none of those jobs is ${needs}.`;
}
