import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { queuePlaceOf } from '../../../../core/api/clusters.ts';
import { inputEdits, restage } from '../../../../core/holds/restage.ts';
import type { Plan } from '../../../../core/plan/plan.ts';
import type { JobRecord } from '../../store/submission-jobs.ts';
import { ResultLedger } from '../../store/submission-results.ts';
import { commit, type Context } from '../step/context.ts';
import { InputView } from '../sending/input-view.ts';
import { prepare } from '../sending/prepare.ts';
import { makeFolders } from '../step/root.ts';
import { upload } from '../sending/upload.ts';
import { act, editJobs, jobsFor } from './actions.ts';
import { adsOf } from '../step/queue.ts';

/** The submitted text and its rows, with the user's files as they are now. */
function planAgain({ database, submissions, session, files, record }: Context, jobs: JobRecord[]): Promise<Plan> {
  const results = record.choices.results === 'sent' ? 'sent' : 'undone';
  const part = { procs: jobs.map(({ proc }) => proc), isEdited: false, freshRows: false, rowsOf: record.id };
  const choices = { ...record.choices, jobs: jobs.map(({ plan }) => plan.index), part };
  const inputs = new InputView(new ResultLedger(database, record.file), results);
  return prepare(
    submissions.text(record.id),
    { ...record, choices },
    { session, inputs, files },
    submissions.queue(record.id),
  );
}

/** A copied file keeps its old time of writing, but not that of its last change. */
function changedSince(time: number, { uploads }: Plan): string[] {
  const changed = uploads.filter(({ from }) => (statSync(from, { throwIfNoEntry: false })?.ctimeMs ?? 0) > time);
  return [...new Set(changed.map(({ from }) => basename(from)))];
}

/** The new inputs go beside the old, so no other job's input changes, and a cut line leaves the jobs held. */
export async function sendFilesAndRelease(
  context: Context,
  procs: number[] | undefined,
): Promise<{ released: number; changed: string[] }> {
  const { record } = context;
  const jobs = await jobsFor(context, 'release', procs);
  if (!jobs.length) return { released: 0, changed: [] };
  const plan = restage(await planAgain(context, jobs), `r${randomUUID().slice(0, 6)}`);
  await makeFolders(context, plan.folders);
  await upload(context, plan.uploads);

  const planned = new Map(jobs.map(({ proc }, place) => [proc, plan.jobs[place]!]));
  // Fetching must know these as inputs before the jobs can bring them back.
  commit(context, () => {
    for (const { proc, plan: first } of jobs) {
      context.jobs.setPlan(record.id, proc, { ...first, inputs: [...planned.get(proc)!.inputs, ...first.inputs] });
    }
  });
  const edits = Array.from(await adsOf(context, [...planned.keys()]), ([proc, ad]) => {
    const place = { root: record.root, cluster: queuePlaceOf(record.clusters, proc)!.cluster };
    return [proc, inputEdits(ad, planned.get(proc)!, place)] as const;
  });
  await editJobs(context, new Map(edits));
  return { released: await act(context, 'release', jobs), changed: changedSince(record.createdAt, plan) };
}
