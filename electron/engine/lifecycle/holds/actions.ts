import { randomUUID } from 'node:crypto';
import type { JobAction, Limit } from '../../../../core/api/holds.ts';
import type { JobState } from '../../../../core/api/submissions.ts';
import { amountIn } from '../../../../core/classad/attributes.ts';
import { PerchError } from '../../../../core/errors.ts';
import { raisingEdits, type Edits } from '../../../../core/holds/job-ad.ts';
import { isFedGradually } from '../../../../core/plan/job-limits.ts';
import { RerunStore } from '../../store/rerun-store.ts';
import type { JobRecord } from '../../store/submission-jobs.ts';
import { commit, type Context } from '../step/context.ts';
import { follow } from '../following/follow.ts';
import { adsOf, constraintsFor } from '../step/queue.ts';

const actions: Record<JobAction, { tool: string; from: JobState[] }> = {
  hold: { tool: 'condor_hold', from: ['idle', 'running'] },
  release: { tool: 'condor_release', from: ['held'] },
  remove: { tool: 'condor_rm', from: ['idle', 'running', 'held'] },
};

export function among<Job extends { proc: number }>(jobs: Job[], procs: readonly number[] | undefined): Job[] {
  const wanted = procs && new Set(procs);
  return wanted ? jobs.filter(({ proc }) => wanted.has(proc)) : jobs;
}

const catchUp = (context: Context): Promise<void> =>
  follow({ ...context, record: context.submissions.find(context.record.id)! });

/** Those of `procs` to which the action applies, by the log as it is now. */
export async function jobsFor(context: Context, action: JobAction, procs?: readonly number[]): Promise<JobRecord[]> {
  const { record, jobs } = context;
  if (record.state === 'finished') return [];
  if (record.state !== 'submitted') {
    throw new PerchError(
      'not-in-pool',
      `Submission ${record.id} is not known to be in the pool. See Jobs for its state.`,
    );
  }
  const { jobs: total } = jobs.tally(record.id);
  const absent = procs?.find((proc) => proc >= total);
  if (absent !== undefined) {
    throw new PerchError(
      'unknown-job',
      `Submission ${record.id} has no job ${absent}. Its jobs are 0 to ${total - 1}.`,
    );
  }
  // Jobs whose folder is gone must still be removable.
  if (await context.session.transport.stat(record.root)) await catchUp(context);
  // A held job whose rerun the pool has is only waiting to be removed, and must not run as well.
  const replaced = new Set(action === 'release' ? new RerunStore(context.database).removalsDue(record.id) : []);
  return among(jobs.active(record.id), procs).filter(
    ({ proc, progress }) => actions[action].from.includes(progress.state) && !replaced.has(proc),
  );
}

/** A job of a large sweep that the scheduler has yet to make would be passed over without a word. */
async function requireMade(context: Context, procs: readonly number[]): Promise<void> {
  const { session, submissions, record } = context;
  if (!isFedGradually({ commands: submissions.commands(record.id), jobs: [] })) return;
  // Jobs are made in order.
  const last = procs.reduce((a, b) => Math.max(a, b));
  const question = ['-factory', String(record.cluster), '-af', 'JobMaterializeNextProcId'];
  const next = /^\d+/m.exec((await session.condor('condor_q', question)).stdout)?.[0];
  if (next === undefined || last < Number(next)) return;
  throw new PerchError(
    'not-made',
    `This sweep is fed to the queue gradually, and its jobs from number ${next} on are not there yet. Choose earlier ones, or all.`,
  );
}

/** Gives the number of jobs that it was applied to. Doing it twice does no harm. */
export async function act(context: Context, action: JobAction, jobs: readonly JobRecord[]): Promise<number> {
  if (!jobs.length) return 0;
  const { session, record } = context;
  const { tool, from } = actions[action];
  const { counts } = context.jobs.tally(record.id);
  const isAll = jobs.length === from.reduce((sum, state) => sum + counts[state], 0);
  const procs = jobs.map(({ proc }) => proc);
  if (action !== 'release' && !isAll) await requireMade(context, procs);
  const constraints = constraintsFor(context, procs);
  // The cluster's own ad stands for the jobs of a large sweep that the scheduler has yet to make.
  const cluster = `${constraintsFor(context)[0]} && ProcId =?= undefined`;
  if (action === 'release' || isAll) constraints.unshift(cluster);
  context.lease.confirm();
  for (const constraint of constraints) {
    const result = await session.condor(tool, ['-constraint', constraint], { expect: [0, 1] });
    const matchedNone = /Couldn't find\/\w+ all jobs matching/.test(result.stderr + result.stdout);
    if (result.status && !matchedNone) throw session.explain(tool, result);
  }
  if (await session.transport.stat(record.root)) await catchUp(context);
  return jobs.length;
}

/** Changes the ads of jobs in the queue. Jobs with the same edits share one call, and the edits travel in a file. */
export async function editJobs(context: Context, editsByProc: Map<number, Edits>): Promise<void> {
  const { session, record } = context;
  const textOf = (edits: Edits): string =>
    Object.entries(edits)
      .map(([name, expression]) => `${name} = ${expression}\n`)
      .join('');
  for (const [text, procs] of Map.groupBy(editsByProc.keys(), (proc) => textOf(editsByProc.get(proc)!))) {
    if (!text) continue;
    const file = `${record.root}/edits-${randomUUID().slice(0, 8)}`;
    await session.transport.write(file, text);
    for (const constraint of constraintsFor(context, procs)) {
      context.lease.confirm();
      await session.condor('condor_qedit', ['-constraint', constraint, '-edits:long', file]);
    }
  }
}

/** The edit comes first, so that a cut line leaves the jobs held, and the fix can be asked for again. */
export async function raiseAndRelease(
  context: Context,
  { procs, limit, amount }: { procs?: number[]; limit: Limit; amount: number },
): Promise<number> {
  const jobs = await jobsFor(context, 'release', procs);
  const ads = await adsOf(
    context,
    jobs.map(({ proc }) => proc),
  );
  await editJobs(context, new Map(ads.map((ad) => [amountIn(ad, 'ProcId')!, raisingEdits(ad, limit, amount)])));
  commit(context, () =>
    context.jobs.advance(context.record.id, new Map(jobs.map(({ proc }) => [proc, amount])), (job) => ({
      ...job,
      raised: { ...job.raised, [limit]: amount },
    })),
  );
  return act(context, 'release', jobs);
}
