// What the user can do about a submission that will not move on by itself.
import type { Submission } from '../../core/study/submission.ts';
import { actionsDone } from '../../core/study/holds/amounts.ts';
import { plural } from '../../core/words.ts';
import { perch } from '../state/bridge.ts';
import { notices } from '../state/notices.svelte.ts';
import { questions } from '../state/question.svelte.ts';

export async function checkWithScheduler(submission: number): Promise<void> {
  const { corrected, missing } = await perch.reconcile({ submission });
  if (corrected) notices.show(`Brought ${plural(corrected, 'job')} up to date.`);
  else if (!missing) notices.show('The scheduler agrees with what is shown.');
  if (!missing) return;
  const givesUp = await questions.ask({
    title: `The scheduler doesn’t know ${plural(missing, 'job')}`,
    text: 'They are in neither its queue nor its history. If this connection still leads to the scheduler that took them, they are gone.',
    answers: ['Mark as removed'],
  });
  if (givesUp) await perch.reconcile({ submission, giveUp: true });
}

export async function forget({ id, state }: Submission): Promise<void> {
  const jobs = state === 'unknown' ? 'If the pool did take its jobs, they' : 'Jobs that are still in the pool';
  const isAgreed = await questions.ask({
    title: 'Forget this submission?',
    text: `Perch stops following it, and fetches no more of its results. ${jobs} stay there until you remove them. You can still resubmit it.`,
    answers: ['Forget it'],
  });
  if (isAgreed) await perch.forget(id);
}

export async function removeForgotten(submission: number): Promise<void> {
  const removed = await perch.actOnJobs({ submission, action: 'remove' });
  notices.show(actionsDone('remove', removed), removed ? 'good' : 'info');
}
