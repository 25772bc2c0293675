import type { ResubmitRequest } from '../../../../core/api/submissions.ts';
import { PerchError } from '../../../../core/errors.ts';
import { failedStates } from '../../../../core/study/submission.ts';
import type { Standing } from '../../store/rerun-store.ts';
import type { Choices, Intent, SubmissionRecord } from '../../store/submission-store.ts';
import type { History } from '../step/history.ts';

export const hasFailed = ({ state }: Standing): boolean => failedStates.includes(state);

/** Two runs of one job at once would write the same results. */
export function refuseActive(jobs: readonly Standing[]): void {
  const active = jobs.find(({ state }) => state === 'idle' || state === 'running');
  if (!active) return;
  throw new PerchError(
    'still-active',
    `"${active.label}" is still ${active.state === 'idle' ? 'waiting' : 'running'} in submission ${active.latest.submission}. Let it end, or remove it, before you resubmit it.`,
  );
}

export function chooseJobs(all: Standing[], id: number, only: ResubmitRequest['only']): Standing[] {
  if (only === undefined) return all;
  if (only === 'failed') {
    const failed = all.filter(hasFailed);
    if (failed.length) return failed;
    const wereRerun = all.some(({ latest }) => latest.submission !== id);
    const reason = wereRerun ? 'Its failed jobs have already been resubmitted' : 'None of its jobs has failed';
    throw new PerchError('nothing-failed', `There is nothing to resubmit in submission ${id}. ${reason}.`);
  }
  const wanted = new Set(only);
  const absent = only.find((proc) => !all[proc]);
  if (absent === undefined) return all.filter(({ proc }) => wanted.has(proc));
  throw new PerchError('unknown-job', `Submission ${id} has no job ${absent}. Its jobs are 0 to ${all.length - 1}.`);
}

const newestOf = ({ submissions }: History, id: number, jobs: Standing[]): SubmissionRecord =>
  submissions.find(jobs.reduce((most, { latest }) => Math.max(most, latest.submission), id))!;

/** The submission whose text and rows a rerun goes on from: a correction made for an earlier rerun must not be lost. */
export function latestAmong(
  history: History,
  earlier: SubmissionRecord,
  only: ResubmitRequest['only'],
): SubmissionRecord {
  if (earlier.state === 'not-sent' || (only === undefined && !earlier.choices.jobs)) return earlier;
  return newestOf(history, earlier.id, chooseJobs(history.reruns.standings(earlier.id), earlier.id, only));
}

/** What to send for a request: a Retry, the whole file afresh, or some of its jobs as they were. */
export function planRerun(
  history: History,
  earlier: SubmissionRecord,
  request: ResubmitRequest,
): Pick<Intent, 'choices' | 'resubmits'> & { text: string; latest: SubmissionRecord; sentLike: SubmissionRecord } {
  const { submissions, reruns } = history;
  const { id } = earlier;
  const submitted = submissions.text(id);
  const { only, text = submitted, continueFromResults, freshRows = false } = request;
  const isEdited = text !== submitted;
  if (earlier.state === 'not-sent') {
    const { part, results } = earlier.choices;
    const choices: Choices = {
      ...earlier.choices,
      results: continueFromResults ? 'sent' : results,
      part: part && { ...part, isEdited: part.isEdited || isEdited, freshRows: part.freshRows || freshRows },
    };
    return { text, choices, resubmits: earlier.resubmits, latest: earlier, sentLike: earlier };
  }
  const { force, allowCommands } = earlier.choices;
  const choices: Choices = { force, allowCommands, results: continueFromResults ? 'sent' : 'undone' };
  if (only === undefined && !earlier.choices.jobs)
    return { text, choices, resubmits: id, latest: earlier, sentLike: earlier };

  const jobs = chooseJobs(reruns.standings(id), id, only);
  refuseActive(jobs);
  const newest = newestOf(history, id, jobs);
  const sentText = request.text ?? submissions.text(newest.id);
  const part = { procs: jobs.map(({ proc }) => proc), isEdited: sentText !== submitted, freshRows, rowsOf: newest.id };
  return {
    text: sentText,
    choices: { ...choices, part },
    resubmits: id,
    latest: newest,
    sentLike: request.text === undefined ? newest : earlier,
  };
}
