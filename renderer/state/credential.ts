import { toOutcome } from '../../core/api/outcome.ts';
import type { Submission } from '../../core/api/submissions.ts';
import { PerchError } from '../../core/errors.ts';
import { perch } from './bridge.ts';
import { questions } from './question.svelte.ts';

/** Where a Windows scheduler refused for want of a password, leads the user through storing it and sends again. */
export async function afterStoringCredential(submission: Submission): Promise<Submission> {
  if (submission.state !== 'not-sent' || submission.failure?.code !== 'no-credential') return submission;
  const answer = await questions.ask({
    title: 'HTCondor needs your Windows password',
    text: 'It uses it to read and write your files while you are away, and asks again only when you change it. Perch hands it to condor_store_cred, keeps no copy, and then sends your jobs.',
    answers: ['Enter password'],
  });
  if (!answer) return submission;
  const stored = await toOutcome(() => perch.storeCredential(submission.id));
  if (stored.ok) return perch.resubmit({ token: crypto.randomUUID(), submission: submission.id });
  const { code, message, detail } = stored.failure;
  if (code === 'cancelled') return submission;
  throw new PerchError(code, message, detail);
}
