import type { ResubmitRequest, Submission } from '../../core/api/submissions.ts';
import { PerchError } from '../../core/errors.ts';
import { plural } from '../../core/words.ts';
import { analysis } from './analysis.svelte.ts';
import { perch } from './bridge.ts';
import { connection } from './connection.svelte.ts';
import { afterStoringCredential } from './credential.ts';
import { draft } from './draft.svelte.ts';
import { history } from './history.svelte.ts';
import { catchUpWithDisk, draftIsWritten, save, saveAs, stillThisJob } from './job-file.svelte.ts';
import { fitMemoryRule } from './memory-rule.ts';
import { navigation } from './navigation.svelte.ts';
import { attempt, notices } from './notices.svelte.ts';
import { poolFile } from './pool-file.svelte.ts';
import { questions } from './question.svelte.ts';

/** Failures that are no fault of the job's, so the window leaves the builder for Retry. */
const WORTH_RETRYING = new Set<string | undefined>(['connection-lost', 'disk-full', 'file-failed', 'interrupted']);

/** What the user must agree to first. Undefined when they don't. */
async function consent(): Promise<{ force: boolean; allowCommands: boolean } | undefined> {
  const { diagnostics = [], runsCommands = [] } = (await analysis.settled()) ?? {};
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  if (errors[0]) {
    const answer = await questions.ask({
      title: `This job has ${plural(errors.length, 'error')}`,
      text: 'HTCondor may refuse it or hold it. If you go on, unreadable lines and missing input files are left out.',
      lines: errors.slice(0, 5).map(({ line, message }) => `Line ${line}: ${message}`),
      answers: ['Show me', 'Submit anyway'],
    });
    if (answer === 'Show me') draft.model.select(errors[0].range);
    if (answer !== 'Submit anyway') return undefined;
  }
  if (runsCommands.length) {
    const answer = await questions.ask({
      title: 'This file runs commands when it is submitted',
      text: 'They would run on this computer, as you. Go on only if you trust them.',
      lines: runsCommands.map(({ line, command }) => `Line ${line}: ${command}`),
      answers: ['Show me', 'Run them and submit'],
    });
    if (answer === 'Show me') draft.model.select(draft.model.view.state.doc.line(runsCommands[0]!.line));
    if (answer !== 'Run them and submit') return undefined;
  }
  return { force: errors.length > 0, allowCommands: runsCommands.length > 0 };
}

/** The machines on show are a file's, so the user must agree to the pool that the job would go to. */
async function leavePoolFile(name: string): Promise<boolean> {
  const answer = await questions.ask({
    title: `Submit to ${name}?`,
    text: `The machines on show come from the file ${poolFile.name}, which can’t run jobs. ${name} may have other machines.`,
    answers: [`Show ${name} first`, 'Submit there'],
  });
  if (answer) poolFile.close();
  return answer === 'Submit there';
}

function announce(submission: Submission): void {
  if (submission.state !== 'unknown') notices.show(`Submitted ${plural(submission.jobs, 'job')}.`);
  history.show(submission);
}

/** Sending the draft, or a submission again. One at a time, so that a double click submits once. */
class Submitting {
  isBusy: boolean = $state(false);
  /** Set while the user is asked where to submit. */
  connectionWanted: ((name: string | undefined) => void) | undefined = $state.raw();

  submit(): Promise<void> {
    return this.send((token) => this.#submitDraft(token));
  }

  /** One job of the draft, as a try. The window stays where it is. */
  submitOne(index: number, onSent: (submission: Submission) => void): Promise<void> {
    return this.send((token) => this.#submitDraft(token, [index]), onSent);
  }

  /** Whether the history now has it, sent or not. After a rerun of some jobs the window stays on the whole. */
  async resubmit(request: Omit<ResubmitRequest, 'token'>, onRefused?: (error: unknown) => unknown): Promise<boolean> {
    let stored: Submission | undefined;
    if (request.only) history.selectedId = request.submission;
    await this.send(
      async (token) => {
        const sending = perch.resubmit({ token, ...request });
        return (stored = await (onRefused ? sending.catch((error: unknown) => void onRefused(error)) : sending));
      },
      (sent) => {
        if (request.only && sent.state !== 'unknown') notices.show(`Resubmitted ${plural(sent.jobs, 'job')}.`);
        else announce(sent);
      },
    );
    return stored !== undefined;
  }

  async send(
    work: (token: string) => Promise<Submission | undefined>,
    onSent: (submission: Submission) => void = announce,
  ): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    await attempt(async () => {
      const first = await work(crypto.randomUUID());
      if (!first) return;
      const submission = await afterStoringCredential(first);
      const { failure, state } = submission;
      if (state === 'not-sent' && onSent === announce && WORTH_RETRYING.has(failure?.code)) {
        return history.show(submission);
      }
      if (failure && state === 'not-sent') throw new PerchError(failure.code, failure.message, failure.detail);
      onSent(submission);
    });
    this.isBusy = false;
  }

  async #submitDraft(token: string, jobs?: number[]): Promise<Submission | undefined> {
    navigation.screen = 'builder';
    if (!(await draftIsWritten('submitted'))) return undefined;
    const name = connection.current?.name ?? (await this.#askForConnection());
    if (!name || (poolFile.current && !(await leavePoolFile(name)))) return undefined;
    // Results come back beside the file, so it needs a place.
    if (!draft.path && !(await saveAs('Save the job where its results should go'))) return undefined;
    const isThisJob = stillThisJob();
    if (!(await catchUpWithDisk())) return undefined;
    await fitMemoryRule();
    const agreed = await consent();
    // What runs is what is saved.
    if (!agreed || !isThisJob() || !(await save())) return undefined;
    const { path, text } = draft.origin;
    return perch.submit({ token, file: path!, text, connection: name, jobs, ...agreed });
  }

  async #askForConnection(): Promise<string | undefined> {
    const name = await new Promise<string | undefined>((resolve) => (this.connectionWanted = resolve));
    this.connectionWanted = undefined;
    if (name) await connection.use(name);
    return name;
  }
}

export const submitting = new Submitting();
