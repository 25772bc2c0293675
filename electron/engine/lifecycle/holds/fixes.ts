import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { PerchError } from '../../../../core/errors.ts';
import { amountInWords } from '../../../../core/study/holds/amounts.ts';
import { stopInWords } from '../../../../core/study/holds/cause.ts';
import { holdFactsIn, raisingEdits, stopAfter, type HeldAd } from '../../../../core/study/holds/job-ad.ts';
import { filled, mapValues } from '../../../../core/study/plan/late-values.ts';
import type { Plan, Upload } from '../../../../core/study/plan/plan.ts';
import { inputEdits } from '../../../../core/study/plan/restage.ts';
import { queuePlaceOf } from '../../../../core/study/clusters.ts';
import type { Raise } from '../../../../core/study/hold-facts.ts';
import { ProvenanceStore } from '../../store/provenance-store.ts';
import type { JobRecord } from '../../store/submission-jobs.ts';
import { isCopyOf } from '../../transport/remote-files.ts';
import { transferAll } from '../../transport/transport.ts';
import { heldAdsOf, machineLimit } from '../following/inspect.ts';
import { caseReader } from '../reruns/line-up.ts';
import { discardWaiting, waitingFolder } from '../results/filled.ts';
import { fillDecks, placeDecksNow } from '../sending/decks.ts';
import { InputView } from '../sending/input-view.ts';
import { check, prepare } from '../sending/prepare.ts';
import { upload } from '../sending/upload.ts';
import { Digests } from '../standings/digests.ts';
import { recordPlan, type Recording } from '../standings/recording.ts';
import { commit, type Context } from '../step/context.ts';
import { adsOf } from '../step/queue.ts';
import { makeFolders } from '../step/root.ts';
import { act, editJobs, jobsFor } from './actions.ts';

async function whyFutile(context: Context, job: HeldAd, raise: Raise): Promise<string | undefined> {
  const most = await machineLimit(context, job, raise);
  if (most !== undefined) return `No machine that it can use has more than ${amountInWords(raise.limit, most)}.`;
  const stop = stopAfter(job, raise);
  if (!stop) return undefined;
  const better = holdFactsIn(job).raise;
  return better?.amount
    ? `It would be stopped again. Raise its ${better.limit} to ${amountInWords(better.limit, better.amount)}.`
    : stopInWords(stop);
}

/** The edit comes first, so that a cut line leaves the jobs held, and the fix can be asked for again. */
export async function raiseAndRelease(context: Context, procs: number[] | undefined, raise: Raise): Promise<number> {
  const { limit, amount } = raise;
  const jobs = await jobsFor(context, 'release', procs);
  const labels = new Map(jobs.map(({ proc, plan }) => [proc, plan.label]));
  const ads = await heldAdsOf(context, [...labels.keys()]);
  for (const [proc, job] of ads) {
    const why = await whyFutile(context, job, raise);
    if (why) {
      const given = amountInWords(limit, amount);
      throw new PerchError(
        'would-be-held',
        `“${labels.get(proc)}” would get no further with ${given}, so it stays held. ${why}`,
      );
    }
  }
  await editJobs(context, new Map(Array.from(ads, ([proc, job]) => [proc, raisingEdits(job, raise)])));
  commit(context, () =>
    context.jobs.advance(context.record.id, labels, (job) => ({ ...job, raised: { ...job.raised, [limit]: amount } })),
  );
  return act(context, 'release', jobs);
}

/** The submitted text and its rows, with the user's files as they are now. */
async function planAgain(
  { database, submissions, session, files, record }: Context,
  jobs: JobRecord[],
): Promise<{ plan: Plan; recording: Recording }> {
  const results = record.choices.results === 'sent' ? 'sent' : 'undone';
  const part = { procs: jobs.map(({ proc }) => proc), isEdited: false, freshRows: false, rowsOf: record.id };
  const kept = record.choices.numbers;
  const numbers = kept && jobs.map(({ proc }) => kept[proc]!);
  const intent = { ...record, choices: { ...record.choices, jobs: jobs.map(({ plan }) => plan.index), numbers, part } };
  const inputs = new InputView({ database, file: record.file, resubmits: record.id }, results);
  const [text, tools] = [submissions.text(record.id), { session, inputs, files }];
  const { lists } = submissions.queue(record.id);
  const checked = await check(text, intent, tools, lists);
  const plan = await prepare(text, intent, tools, checked, `in/r${randomUUID().slice(0, 6)}`);
  const cases = await caseReader(checked)({ text, lists });
  return { plan, recording: await recordPlan(cases, plan, numbers, new Digests(new ProvenanceStore(database))) };
}

/** A copied file keeps its old time of writing, like one that OneDrive has only fetched, so the copies are compared. */
async function changedSince(
  { record, submissions, session: { transport } }: Context,
  uploads: Upload[],
): Promise<string[]> {
  const first = new Map(
    submissions
      .planPart(record.id, 'uploads')
      .toReversed()
      .map(({ from, to }) => [from, to]),
  );
  const changed = new Set<string>();
  await transferAll(uploads, async ({ from, to }) => {
    if ((statSync(from, { throwIfNoEntry: false })?.ctimeMs ?? 0) <= record.createdAt) return;
    const path = `${record.root}/${to}`;
    const entry = first.has(from) && (await transport.stat(path));
    if (!entry || !(await isCopyOf(transport, { ...entry, path }, `${record.root}/${first.get(from)}`)))
      changed.add(from);
  });
  return [...new Set(uploads.flatMap(({ from }) => (changed.has(from) ? basename(from) : [])))];
}

/** The new inputs go beside the old, so no other job's input changes, and a cut line leaves the jobs held. */
export async function sendFilesAndRelease(
  context: Context,
  procs: number[] | undefined,
): Promise<{ released: number; changed: string[] }> {
  const { record } = context;
  const jobs = await jobsFor(context, 'release', procs);
  if (!jobs.length) return { released: 0, changed: [] };
  const waiting = waitingFolder(record, 'again');
  discardWaiting(waiting);
  return sendFiles(context, jobs, waiting).finally(() => discardWaiting(waiting));
}

async function sendFiles(context: Context, jobs: JobRecord[], waiting: string): ReturnType<typeof sendFilesAndRelease> {
  const { record } = context;
  const { plan, recording } = await planAgain(context, jobs);
  const isInput = (staged: string): boolean => /^in(?:\/|$)/.test(staged);
  const uploads = plan.uploads.filter(({ to }) => isInput(to));
  await makeFolders(
    context,
    plan.folders.filter(([folder]) => isInput(folder)),
  );
  const sources = await fillDecks(context, { ...plan, uploads }, waiting);
  await recording.during(upload(context, sources));
  const changed = await changedSince(context, uploads);

  const planned = new Map(jobs.map(({ proc, plan: first }, place) => [proc, { first, fresh: plan.jobs[place]! }]));
  // Fetching must know these as inputs before the jobs can bring them back.
  commit(context, () => {
    context.submissions.addUploads(record.id, uploads);
    new ProvenanceStore(context.database).setInputs(record.id, [...planned.keys()], recording.provenance);
    for (const [proc, { first, fresh }] of planned) {
      context.jobs.setInputs(record.id, proc, [...first.inputs, ...fresh.inputs]);
    }
  });
  const edits = Array.from(await adsOf(context, [...planned.keys()]), ([proc, ad]) => {
    const { first, fresh } = planned.get(proc)!;
    const landing = { root: record.root, cluster: queuePlaceOf(record.clusters, proc)!.cluster };
    const values = mapValues({ ...plan.commands, ...fresh.values }, (value) => filled(value, landing));
    return [proc, inputEdits(ad, values, first, record.root)] as const;
  });
  await editJobs(context, new Map(edits));
  const refilled = jobs.map((job, place) => ({ ...job, plan: { ...job.plan, decks: plan.jobs[place]!.decks } }));
  await placeDecksNow(context, refilled, waiting);
  return { released: await act(context, 'release', jobs), changed };
}
