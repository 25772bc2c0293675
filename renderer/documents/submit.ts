// What comes between Submit and the engine. It may outlast the tab's time on show.
import { tick } from 'svelte';
import type { Submission } from '../../core/study/submission.ts';
import type { SubmitRequest } from '../../core/api/submissions.ts';
import { fittedMemoryRule } from '../../core/forms/failure/failure.ts';
import { megabytesText, readMemoryRule } from '../../core/forms/failure/limits.ts';
import { runsOnlyDue } from '../../core/study/provenance/due.ts';
import { plural } from '../../core/words.ts';
import { analyst } from '../state/analyst.svelte.ts';
import { perch } from '../state/bridge.ts';
import { connection } from '../state/connection.svelte.ts';
import { notices } from '../state/notices.svelte.ts';
import { poolFile } from '../state/pool-file.svelte.ts';
import { announce, refuseUnsent, submissionOf } from '../state/submitting.svelte.ts';
import { save, saveAs } from './files.ts';
import type { JobDocument } from './job.svelte.ts';
import { tabs } from './tabs.svelte.ts';

interface Choices extends Pick<SubmitRequest, 'jobs' | 'continueFromResults'> {
  /** Even where only some are due. */
  cases?: 'all';
}

/** The memory rule may have been written for other machines, or before any were known. */
async function fitMemoryRule(job: JobDocument): Promise<void> {
  if (!readMemoryRule(job.doc)) return;
  await job.analysis.settled();
  const largestMb = analyst.pool && (await job.analysis.query('largestMemory', undefined));
  const edits = largestMb ? fittedMemoryRule(job.doc, largestMb) : [];
  if (!edits.length) return;
  job.edit(edits);
  notices.show(`Retries now stop at ${megabytesText(largestMb!)}, the most that a machine for this job has.`, 'info');
}

/** What the user must agree to first. Undefined when they don't. */
async function consent(job: JobDocument): Promise<{ force: boolean; allowCommands: boolean } | undefined> {
  const { diagnostics = [], runsCommands = [] } = (await job.analysis.settled()) ?? {};
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const { model } = job;
  async function showMe(range: Parameters<typeof model.select>[0]): Promise<void> {
    tabs.show(job);
    await tick();
    model.select(range);
  }
  if (errors[0]) {
    const answer = await tabs.ask(job, {
      title: `This job has ${plural(errors.length, 'error')}`,
      text: 'HTCondor may refuse it or hold it. If you go on, unreadable lines and missing input files are left out.',
      lines: errors.slice(0, 5).map(({ line, message }) => `Line ${line}: ${message}`),
      answers: ['Show me', 'Submit anyway'],
    });
    if (answer === 'Show me') await showMe(errors[0].range);
    if (answer !== 'Submit anyway') return undefined;
  }
  if (runsCommands.length) {
    const answer = await tabs.ask(job, {
      title: 'This file runs commands when it is submitted',
      text: 'They would run on this computer, as you. Go on only if you trust them.',
      lines: runsCommands.map(({ line, command }) => `Line ${line}: ${command}`),
      answers: ['Show me', 'Run them and submit'],
    });
    if (answer === 'Show me') await showMe(model.view.state.doc.line(runsCommands[0]!.line));
    if (answer !== 'Run them and submit') return undefined;
  }
  return { force: errors.length > 0, allowCommands: runsCommands.length > 0 };
}

/** The machines on show are a file's, so the user must agree to the pool that the job would go to. */
async function leavePoolFile(job: JobDocument, name: string): Promise<boolean> {
  const answer = await tabs.ask(job, {
    title: `Submit to ${name}?`,
    text: `The machines on show come from the file ${poolFile.name}, which can’t run jobs. ${name} may have other machines.`,
    answers: [`Show ${name} first`, 'Submit there'],
  });
  if (answer) poolFile.close();
  return answer === 'Submit there';
}

/** For a job that has no changes of its own, while its file has. False where the user cancels. */
async function catchUpWithDisk(job: JobDocument): Promise<boolean> {
  await job.lookAtDisk();
  if (!job.changedOnDisk || job.isChanged) return true;
  const answer = await tabs.ask(job, {
    title: `${job.name} was changed by another program`,
    text: 'The window still shows it as it was before. Submitting that would save over the changes.',
    answers: ['Reload and submit', 'Save over it'],
  });
  if (answer) job.settleChangeOnDisk(answer === 'Save over it' ? 'keep' : 'reload');
  return answer !== undefined;
}

async function send(job: JobDocument, token: string, { cases, ...choices }: Choices): Promise<Submission | undefined> {
  const { offersOnlyDue } = job;
  if (!(await job.isWritten('submitted'))) return undefined;
  const name = connection.current?.name ?? (await connection.askForOne());
  if (!name || (poolFile.current && !(await leavePoolFile(job, name)))) return undefined;
  // Results come back beside the file, so it needs a place.
  if (!job.path && !(await saveAs(job, 'Save the job where its results should go'))) return undefined;
  if (!(await catchUpWithDisk(job))) return undefined;
  await fitMemoryRule(job);
  const agreed = await consent(job);
  // What runs is what is saved.
  if (!agreed || job.isClosed || !(await save(job))) return undefined;
  const { path, text } = job.origin;
  const request = { token, file: path!, text, connection: name, ...agreed };
  // The button may not have caught up with the last edit, but it never runs more than it said.
  const isDue = async (): Promise<boolean> => runsOnlyDue(await perch.dueCases(request).catch(() => undefined));
  const picksCases = !cases && !choices.jobs && !choices.continueFromResults && (offersOnlyDue || (await isDue()));
  return picksCases ? submissionOf(await perch.runCases(request)) : perch.submit({ ...request, ...choices });
}

/** The window goes on to Jobs, unless the user has turned to another tab meanwhile. */
export function submit(job: JobDocument, choices: Choices = {}): Promise<void> {
  return job.sender.send(
    (token) => send(job, token, choices),
    (sent) => {
      if (!tabs.shown || tabs.shown === job) return announce(sent);
      refuseUnsent(sent, job.name);
      if (sent.state === 'unknown') notices.show(`Perch can’t tell yet whether ${job.name} arrived. See Jobs.`, 'info');
      else notices.show(`Submitted ${plural(sent.jobs, 'job')} of ${job.name}.`);
    },
  );
}

/** One of its jobs, as a try. The window stays where it is. */
export function tryOnPool(job: JobDocument, index: number): Promise<void> {
  return job.sender.send(
    (token) => send(job, token, { jobs: [index] }),
    (sent) => {
      refuseUnsent(sent, tabs.shown === job ? undefined : job.name);
      job.trial.follow(index, sent);
    },
  );
}
