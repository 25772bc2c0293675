// Runs a study's cases from the Jobs screen, in the pool that it last ran in.
import { hasCode, toFailure } from '../../../core/errors.ts';
import type { Submission } from '../../../core/study/submission.ts';
import { plural } from '../../../core/words.ts';
import { open, save } from '../../documents/files.ts';
import type { JobDocument } from '../../documents/job.svelte.ts';
import { tabs } from '../../documents/tabs.svelte.ts';
import { perch } from '../../state/bridge.ts';
import { connection } from '../../state/connection.svelte.ts';
import { history } from '../../state/history.svelte.ts';
import { notices } from '../../state/notices.svelte.ts';
import { questions } from '../../state/question.svelte.ts';
import { announce, submissionOf, submitting } from '../../state/submitting.svelte.ts';
import { readText } from '../../state/text-files.svelte.ts';

/** The study's tab, if it has changes that its file lacks. They count, and running saves them. */
export function unsavedJob(file: string): JobDocument | undefined {
  const draft = tabs.at(file);
  return draft?.kind === 'job' && draft.isChanged ? (draft as JobDocument) : undefined;
}

/** Errors have their fixes in the builder. */
async function offerToMend(file: string, error: unknown): Promise<undefined> {
  const { message } = toFailure(error);
  if (await questions.ask({ title: 'This study can’t run yet', text: message, answers: ['Show me'] })) await open(file);
}

async function send(token: string, file: string, cases: string[] | 'all' | undefined): Promise<Submission | undefined> {
  const draft = unsavedJob(file);
  if (draft && !((await save(draft)) && draft.isAt(file))) return undefined;
  const saved = await readText(file);
  if (!saved) return undefined;
  // A colleague's study has not run in any pool of the user's.
  const isImported = (await perch.studyOf(file))?.latest.isImported;
  const pool = isImported ? (connection.current?.name ?? (await connection.askForOne())) : undefined;
  if (isImported && !pool) return undefined;
  const run = async (allowCommands: boolean): Promise<Submission | undefined> =>
    submissionOf(await perch.runCases({ token, file, text: saved.text, cases, allowCommands, connection: pool }));
  try {
    return await run(false);
  } catch (error) {
    if (hasCode(error, 'has-errors')) return offerToMend(file, error);
    if (!hasCode(error, 'runs-commands')) throw error;
    const title = 'This file runs commands when it is submitted';
    const answer = await questions.ask({ title, text: (error as Error).message, answers: ['Run them and submit'] });
    return answer && run(true);
  }
}

/** `cases` are keys. Without them, it runs those that are new, failed or out of date. The window stays on the table. */
export function runCases(file: string, cases?: string[] | 'all'): Promise<void> {
  history.stay();
  return submitting.send(
    (token) => send(token, file, cases),
    (sent) => (sent.clusters.length ? notices.show(`Submitted ${plural(sent.jobs, 'job')}.`) : announce(sent)),
  );
}
