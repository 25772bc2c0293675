import { hash } from 'node:crypto';
import type { FileChanges, RerunCalls } from '../../../../core/api/reruns.ts';
import { PerchError } from '../../../../core/errors.ts';
import { changesSince, withoutRemarks } from '../../../../core/study/plan/changes.ts';
import { withFacts, type Facts, type Need } from '../../../../core/submit/world.ts';
import type { SubmissionRecord } from '../../store/submission-store.ts';
import { undefinedIfMissing } from '../../transport/failures.ts';
import { findFacts } from '../../workspace/facts.ts';
import type { UserFiles } from '../../workspace/user-files.ts';
import { worldFor } from '../../workspace/world.ts';
import { InputView } from '../sending/input-view.ts';
import type { History } from '../step/history.ts';
import type { Tracker } from '../step/tracker.ts';
import { caseReader, findToday, goneInWords, versionOf } from './line-up.ts';
import { chooseJobs, hasFailed, latestAmong } from './resubmit.ts';

/** What a rerun that sends `text` in place of `latest`'s stores as `editedFrom`. */
export async function editedFrom(
  { submissions }: History,
  files: UserFiles,
  latest: SubmissionRecord,
  text: string,
): Promise<string | undefined> {
  if (text === submissions.text(latest.id)) return latest.choices.editedFrom;
  const onDisk = await files.read(latest.file).catch(() => undefined);
  return onDisk && onDisk.text !== text ? hash('sha256', onDisk.text) : undefined;
}

/** Today's text, where it differs from `sent` only in how results are read, and otherwise `sent`. */
export async function withTodaysRemarks(files: UserFiles, file: string, sent: string): Promise<string> {
  const today = (await files.read(file).catch(() => undefined))?.text;
  return today !== undefined && withoutRemarks(today) === withoutRemarks(sent) ? today : sent;
}

/** The nearest submission of the whole file, from this one back. */
function wholeOf(history: History, record: SubmissionRecord | undefined): number | undefined {
  if (!record?.choices.jobs) return record?.deleted ? undefined : record?.id;
  return record.resubmits === null ? undefined : wholeOf(history, history.submissions.find(record.resubmits));
}

/** A file that has gone has nothing newer to say. One that can't be read may have. */
function refuseUnreadable(facts: Facts): Facts {
  const failure = facts.problems?.values().find(({ code }) => code !== 'file-missing');
  if (failure) throw new PerchError(failure.code, failure.message);
  return facts;
}

export async function fileChanges(
  tracker: Tracker,
  { submission, only, unsaved }: Parameters<RerunCalls['fileChanges']>[0],
): Promise<FileChanges | undefined> {
  const { history } = tracker;
  const { database, sessions, files } = tracker.parts;
  const record = history.record(submission);
  const latest = latestAmong(history, record, only);
  const sent = versionOf(history, latest.id);

  const onDisk = await files.read(record.file).catch(undefinedIfMissing);
  const isBehind = !onDisk || hash('sha256', onDisk.text) === latest.choices.editedFrom;
  const text = unsaved ?? (isBehind ? sent.text : onDisk.text);
  if (text === sent.text && !sent.lists.length) return undefined;

  const { submitter } = await sessions.open(tracker.connectionOf(latest));
  const inputs = new InputView({ database, file: record.file, resubmits: latest.id }, 'undone');
  const world = worldFor(record.file, submitter);
  const find = async (needs: Need[]): Promise<Facts> => inputs.filter(refuseUnreadable(await findFacts(needs, files)));
  const { differences, today } = await withFacts(world, (known) => changesSince(sent, text, known), find);
  if (!differences.length) return undefined;

  const isPart = only !== undefined || record.choices.jobs !== undefined;
  const read = caseReader({ world, find });
  const standings = history.reruns.standings(submission);
  const jobs = isPart ? chooseJobs(standings, submission, only) : standings.filter(hasFailed);
  const found = await findToday(history, record.file, jobs, await read(today), read);
  const casesGone = goneInWords(found, isPart);
  return { text, differences, isPart, jobsLeft: found.places.length, casesGone, whole: wholeOf(history, record) };
}
