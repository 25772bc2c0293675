// The event log can miss things: a full disk, a forced removal, a log that someone deleted.
import type { Reconciliation } from '../../../../core/api/history.ts';
import { successCodesIn } from '../../../../core/builders/policy/exit-write.ts';
import { noHold, type JobProgress } from '../../../../core/log/progress.ts';
import { askScheduler, machineOf, stateOf, type QueuedJob } from '../../condor/queue.ts';
import type { Session } from '../../condor/session.ts';
import { commit, type Context } from '../step/context.ts';
import { follow } from './follow.ts';

const FRESH_MS = 5 * 60_000;
const PAUSE_MS = 60 * 60_000;
const CLOCK_ERROR_MS = 24 * 60 * 60_000;

/** When each submission was last asked about over a connection. */
const asked = new WeakMap<Session, Map<number, number>>();

/** Sites forbid polling the scheduler, so it is asked once after connecting and then once an hour. */
export function takeTurnToReconcile({ session, record }: Context): boolean {
  const times = asked.get(session) ?? new Map<number, number>();
  asked.set(session, times);
  const last = times.get(record.id);
  const isDue = last === undefined ? Date.now() - record.createdAt > FRESH_MS : Date.now() - last > PAUSE_MS;
  if (isDue || last === undefined) times.set(record.id, Date.now());
  return isDue;
}

function ended(job: JobProgress, ad: QueuedJob, successCodes: number[]): JobProgress {
  const state = stateOf(ad, successCodes);
  const hasExited = state !== 'removed';
  return {
    ...job,
    ...noHold,
    state,
    machine: machineOf(ad.LastRemoteHost) ?? job.machine,
    attempts: Math.max(job.attempts, ad.NumJobStarts ?? 0),
    startedAt: ad.JobCurrentStartDate ? ad.JobCurrentStartDate * 1000 : job.startedAt,
    endedAt: ad.EnteredCurrentStatus * 1000,
    exitCode: hasExited && !ad.ExitBySignal ? (ad.ExitCode ?? null) : null,
    signal: hasExited && ad.ExitBySignal ? (ad.ExitSignal ?? null) : null,
  };
}

/** Only holds are taken from the queue. Whether a job runs changes too fast for a snapshot to overrule the log. */
function holdChange(job: JobProgress, ad: QueuedJob): Partial<JobProgress> | undefined {
  const isHeld = stateOf(ad) === 'held';
  if (!isHeld) return job.state === 'held' ? { ...noHold, state: 'idle' } : undefined;
  if (job.holdCode !== null) return undefined;
  const { HoldReason = null, HoldReasonCode = 0, HoldReasonSubCode = 0 } = ad;
  return {
    state: 'held',
    holdReason: HoldReason,
    holdCode: HoldReasonCode,
    holdSubcode: HoldReasonSubCode,
    holdFacts: undefined,
  };
}

/**
 * Corrects jobs by what the scheduler has. One that it doesn't know is left alone unless the user gives up on it,
 * since the same host name can lead to another scheduler tomorrow.
 */
export async function reconcile(context: Context, giveUp: boolean = false): Promise<Reconciliation> {
  const { session, submissions, jobs } = context;
  const { id, token, createdAt } = context.record;
  const ask = async (tool: 'condor_q' | 'condor_history', ...limit: string[]): Promise<Map<number, QueuedJob>> => {
    const ads = await askScheduler(session, tool, [...limit, '-constraint', `PerchToken == "${token}"`]);
    return new Map(ads.map((ad) => [ad.ProcId, ad]));
  };
  const catchUp = async (): Promise<number> => {
    await follow({ ...context, record: submissions.find(id)! });
    return submissions.find(id)!.logOffset;
  };

  const offset = await catchUp();
  const queue = await ask('condor_q');
  const isLogSilent = (await catchUp()) === offset;
  const active = jobs.active(id);
  const hasLeft = active.some(({ proc }) => !queue.has(proc));
  const since = String(Math.floor((createdAt - CLOCK_ERROR_MS) / 1000));
  const past = hasLeft ? await ask('condor_history', '-completedsince', since) : undefined;
  const commands = submissions.commands(id);
  // A scheduler that makes jobs gradually has yet to make those after the last that it has.
  const isGradual = queue.size > 0 && ('max_idle' in commands || 'max_materialize' in commands);
  const lastMade = isGradual ? [...queue.keys()].reduce((a, b) => Math.max(a, b)) : Infinity;

  const changes = new Map<number, (job: JobProgress, successCode: number) => JobProgress>();
  let missing = 0;
  for (const { proc, progress } of active) {
    const [queued, gone] = [queue.get(proc), past?.get(proc)];
    const change = queued && isLogSilent && holdChange(progress, queued);
    if (gone) changes.set(proc, (job, code) => ended(job, gone, [code, ...successCodesIn(commands)]));
    else if (change) changes.set(proc, (job) => ({ ...job, ...change }));
    else if (queued || proc > lastMade) continue;
    else if (giveUp) changes.set(proc, (job) => ({ ...job, ...noHold, state: 'removed' }));
    else missing++;
  }
  commit(context, () => jobs.advance(id, changes, (job, change, successCode) => change(job, successCode)));
  return { corrected: changes.size, missing };
}
