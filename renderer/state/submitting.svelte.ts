import { toOutcome } from '../../core/api/outcome.ts';
import type { CasesRun, ResubmitRequest } from '../../core/api/submissions.ts';
import type { Submission } from '../../core/study/submission.ts';
import { PerchError, type ErrorCode } from '../../core/errors.ts';
import { leftOutInWords } from '../../core/study/plan/left-words.ts';
import { dueCount, dueInWords } from '../../core/study/provenance/due.ts';
import { plural } from '../../core/words.ts';
import { on, perch } from './bridge.ts';
import { history } from './history.svelte.ts';
import { attempt, notices } from './notices.svelte.ts';
import { Asking, questions } from './question.svelte.ts';

/** Failures that are no fault of the job's, so the window goes to Jobs for Retry. */
const WORTH_RETRYING = new Set<ErrorCode | undefined>(['connection-lost', 'disk-full', 'file-failed', 'interrupted']);

// Submit can be pressed without a look at the Review step, and Resubmit has none.
on('resultsLeftOut', ({ names }) => notices.show(leftOutInWords(names), 'info'));

/** Throws why it was not sent, if it was not. `from` names its file, where another is on show. */
export function refuseUnsent({ state, failure }: Submission, from?: string): void {
  if (state !== 'not-sent' || !failure) return;
  throw new PerchError(failure.code, `${from ? `${from} was not submitted. ` : ''}${failure.message}`, failure.detail);
}

/** Says how it went, and shows it in Jobs. */
export function announce(sent: Submission): void {
  if (!WORTH_RETRYING.has(sent.failure?.code)) refuseUnsent(sent);
  if (sent.state !== 'unknown' && sent.state !== 'not-sent') notices.show(`Submitted ${plural(sent.jobs, 'job')}.`);
  void history.open(sent.id);
}

/** Says so where there was nothing to send. */
export function submissionOf({ due, submission }: CasesRun): Submission | undefined {
  const why = due && !dueCount(due) ? dueInWords(due) : 'These cases are already in the pool';
  if (!submission) notices.show(`Nothing to run. ${why}.`, 'info');
  return submission;
}

/** Where a Windows scheduler refused for want of a password, leads the user through storing it and sends again. */
async function afterStoringCredential(submission: Submission): Promise<Submission> {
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

/** A submission that waits while the user signs in for a token. `isAgain` follows a Retry that came too soon. */
export const signIn: Asking<{ id: number; link: string; isAgain: boolean }, 'retry'> = new Asking();

/** Where HTCondor wants a token, shows its link and sends again, until it has one. Cancel leaves the link in Jobs. */
async function afterSigningIn(submission: Submission, isAgain: boolean = false): Promise<Submission | undefined> {
  const { id, failure } = submission;
  if (!failure?.link) return submission;
  if (!(await signIn.ask({ id, link: failure.link, isAgain }))) return void history.show(submission);
  return afterSigningIn(await perch.resubmit({ token: crypto.randomUUID(), submission: id, keepsRows: true }), true);
}

/** Sends one thing at a time, so that a double click submits once. Each job's tab has its own. */
export class Sender {
  isBusy: boolean = $state(false);

  async send(
    work: (token: string) => Promise<Submission | undefined>,
    onStored: (submission: Submission) => void = announce,
  ): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    await attempt(async () => {
      const first = await work(crypto.randomUUID());
      const sent = first && (await afterSigningIn(await afterStoringCredential(first)));
      if (sent) onStored(sent);
    });
    this.isBusy = false;
  }
}

class Resubmitting extends Sender {
  /** Whether the history now has it, sent or not. After a rerun of some jobs the window stays on the whole. */
  async resubmit(request: Omit<ResubmitRequest, 'token'>, onRefused?: (error: unknown) => unknown): Promise<boolean> {
    let stored: Submission | undefined;
    if (request.only) history.stay();
    await this.send(
      async (token) => {
        const sending = perch.resubmit({ token, ...request });
        return (stored = await (onRefused ? sending.catch((error: unknown) => void onRefused(error)) : sending));
      },
      (sent) => {
        refuseUnsent(sent);
        if (request.only && sent.state !== 'unknown') notices.show(`Resubmitted ${plural(sent.jobs, 'job')}.`);
        else announce(sent);
      },
    );
    return stored !== undefined;
  }
}

export const submitting = new Resubmitting();
