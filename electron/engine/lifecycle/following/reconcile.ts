// The event log can miss things: a full disk, a forced removal, a log that someone deleted.
import { procOf } from '../../../../core/study/clusters.ts';
import type { Reconciliation } from '../../../../core/api/history.ts';
import type { Stuck } from '../../../../core/study/submission.ts';
import { successCodesIn } from '../../../../core/forms/failure/exit-write.ts';
import { hasCode } from '../../../../core/errors.ts';
import { stuckJobs } from '../../../../core/study/history/news.ts';
import { noHold, pastOf, type JobProgress } from '../../../../core/study/log/progress.ts';
import { comesBackForEver } from '../../../../core/policy/endless.ts';
import { machineOf, stateOf, type QueuedJob } from '../../condor/queue.ts';
import { commit, perSession, type Context } from '../step/context.ts';
import { adsOf, feederOf, isGradual, jobsIn, type Feeder } from '../step/queue.ts';
import { follow, MANY_COMEBACKS, type News } from './follow.ts';
import { inspectHolds } from './inspect.ts';

const MINUTE_MS = 60_000;
/** How long the scheduler is left alone, when all seems well and when the log gives cause to ask. */
const PAUSES = { calm: [MINUTE_MS, 60 * MINUTE_MS], worried: [2000, 5 * MINUTE_MS] } as const;
/** By then a change in the queue has reached a log that works. */
const LOGGED_SECONDS = 30;

interface Asked {
  at: number;
  /** How many jobs were waiting or running. */
  moving: number;
  worriedSince?: number;
  /** When the log last had news. The news that is found on connecting does not count. */
  grewAt?: number;
}

/** When each submission was last asked about over a connection. */
const asked = perSession<number, Asked>();

/** Sites forbid polling the scheduler, so each pause is half as long as the wait so far. */
export function takeTurnToReconcile(context: Context, { hasGrown, hasComebacks }: News): boolean {
  const { session, submissions, jobs } = context;
  const { id, createdAt, logBroken, stuck } = submissions.find(context.record.id)!;
  const { idle, running, held } = jobs.tally(id).counts;
  const moving = idle + running;
  const all = asked(session);
  const isFirstLook = !all.has(id);
  const last = all.get(id) ?? { at: createdAt, moving: -1 };
  all.set(id, last);

  const now = Date.now();
  const hasMoved = moving !== last.moving;
  // A wait must not end on an old answer, nor go on behind held jobs that stop the rest from being made.
  const seemsStuck = stuck
    ? moving <= stuckJobs(stuck)
    : held > 0 && idle > 0 && !running && !hasGrown && isGradual(context);
  const isWorried = logBroken || hasComebacks || (stuck && hasMoved);
  if (isWorried) last.worriedSince ??= now;
  const [shortest, longest] = PAUSES[isWorried ? 'worried' : 'calm'];
  const pause = Math.min(Math.max((now - (isWorried ? last.worriedSince! : createdAt)) / 2, shortest), longest);
  // What a busy log has missed can wait until it falls quiet, or for an hour.
  if (hasGrown && !isFirstLook) last.grewAt = now;
  const quietSince = isWorried ? last.at : Math.max(last.at, last.grewAt ?? 0);
  const isDue = (seemsStuck && hasMoved) || now - quietSince > pause || now - last.at > longest;
  if (isDue) Object.assign(last, { at: now, moving });
  return isDue && moving + held > 0;
}

function withAttemptOf(ad: QueuedJob, job: JobProgress): JobProgress {
  const attempts = ad.NumJobStarts ?? 0;
  const start = ad.JobCurrentStartExecutingDate ?? ad.JobCurrentStartDate;
  if (attempts <= job.attempts || !start) return job;
  const machine = machineOf(ad.RemoteHost ?? ad.LastRemoteHost);
  const attempt = { machine, startedAt: start * 1000, endedAt: null, exitCode: null, signal: null, interruption: null };
  return { ...job, ...pastOf(job), ...attempt, attempts, comebacks: Math.max(job.comebacks ?? 0, attempts - 1) };
}

/** The job as the scheduler has it. Undefined where that is as the log has it. */
function corrected(logged: JobProgress, ad: QueuedJob, successCodes: number[]): JobProgress | undefined {
  const state = stateOf(ad, successCodes);
  const job = withAttemptOf(ad, logged);
  // The queue calls a job running while its inputs travel, and held while it only pauses before a retry.
  if (state === 'running') return job === logged ? undefined : { ...job, ...noHold, state };
  if (state === 'held' ? logged.holdCode !== null : state === logged.state) return undefined;
  const isWaiting = state === 'idle' || state === 'held';
  const endedAt = isWaiting && (!job.startedAt || job.endedAt) ? job.endedAt : ad.EnteredCurrentStatus * 1000;
  const stopped = { ...job, ...noHold, state, endedAt };
  if (state === 'idle' || state === 'removed') return stopped;
  if (state === 'held') {
    const { HoldReason: holdReason = null, HoldReasonCode: holdCode = 0, HoldReasonSubCode: holdSubcode = 0 } = ad;
    return { ...stopped, holdReason, holdCode, holdSubcode, holdFacts: undefined };
  }
  const exit = ad.ExitBySignal ? { signal: ad.ExitSignal ?? null } : { exitCode: ad.ExitCode ?? null };
  return { ...stopped, exitCode: null, signal: null, ...exit };
}

async function findStuck(context: Context, missing: Set<number>, feeder: Feeder | undefined): Promise<Stuck | null> {
  const active = context.jobs.active(context.record.id);
  const unheld = active.filter(({ progress }) => progress.state !== 'held');
  const moving = unheld.filter(({ proc }) => !missing.has(proc));
  const repeating = moving.flatMap(({ proc, progress }) => ((progress.comebacks ?? 0) >= MANY_COMEBACKS ? proc : []));
  const ads = await adsOf(context, repeating);
  const endless = [...ads.values()].filter(comesBackForEver).length;
  const isStalled = feeder && (feeder.isPaused || active.length - unheld.length + endless >= feeder.mostHeld);
  const unmade = isStalled ? moving.filter(({ proc }) => proc >= feeder.made).length : 0;
  const stuck = {
    unmade,
    missing: unheld.length - moving.length,
    endless,
    ...(feeder?.isHeld && { isFeedHeld: true }),
  };
  return stuckJobs(stuck) ? stuck : null;
}

/**
 * Corrects jobs by what the scheduler has, and finds those that are stuck. One that it doesn't know is left alone
 * unless the user gives up on it, since the same host name can lead to another scheduler tomorrow.
 */
export async function reconcile(context: Context, givesUp?: (proc: number) => boolean): Promise<Reconciliation> {
  const { submissions, jobs } = context;
  const { id, clusters, seenAt } = context.record;
  const ask = async (place: 'queue' | 'history'): Promise<Map<number | undefined, QueuedJob>> =>
    new Map((await jobsIn(context, place)).map((ad) => [procOf(clusters, ad.ClusterId, ad.ProcId), ad]));

  await followIfThere(context);
  // A job that is made between the two answers must be in the second.
  const feeder = await feederOf(context);
  const queue = await ask('queue');
  const news = await followIfThere(context);
  const hasLog = news !== undefined && !submissions.find(id)!.logBroken;
  const made = jobs.active(id).filter(({ proc }) => proc < (feeder?.made ?? Infinity) || givesUp?.(proc));
  const past = made.some(({ proc }) => !queue.has(proc)) ? await ask('history') : undefined;
  const furtherSuccesses = successCodesIn(submissions.commands(id));

  const changes = new Map<number, JobProgress>();
  const missing = new Set<number>();
  for (const { proc, progress, successExitCode } of made) {
    const queued = queue.get(proc);
    // The log says more than the queue does, so it gets time to say it first. Holds are logged at once.
    const age = queued ? (queued.ServerTime ?? Date.now() / 1000) - queued.EnteredCurrentStatus : 0;
    const overrules = !news?.hasGrown && (!hasLog || queued?.JobStatus === 5 || age > LOGGED_SECONDS);
    const ad = past?.get(proc) ?? (overrules ? queued : undefined);
    const change = ad && corrected(progress, ad, [successExitCode, ...furtherSuccesses]);
    if (change) changes.set(proc, change);
    if (ad ?? queued) continue;
    const endedAt = progress.endedAt ?? seenAt;
    if (givesUp?.(proc)) changes.set(proc, { ...progress, ...noHold, state: 'removed', endedAt });
    else missing.add(proc);
  }
  commit(context, () => jobs.advance(id, changes, (_job, change) => change));
  // A hold that the log did not tell of, or that the scheduler was not asked about then, has no advice yet.
  const unadvised = jobs
    .active(id)
    .filter(
      ({ proc, progress }) =>
        progress.state === 'held' && progress.holdFacts?.isRepeat === undefined && queue.has(proc),
    );
  const holds = await inspectHolds(
    context,
    unadvised.map(({ proc }) => proc),
    furtherSuccesses,
  );
  commit(context, () => jobs.advance(id, holds, (job, news) => (news.holdFacts ? { ...job, ...news } : job)));
  const stuck = await findStuck(context, missing, feeder);
  commit(context, () => submissions.setStuck(id, stuck));
  return { corrected: changes.size, missing: missing.size };
}

/** Undefined where the folder is gone, which must not keep the user from finding or removing the jobs. */
export function followIfThere(context: Context): Promise<News | undefined> {
  return follow(context).catch((error: unknown) => {
    if (!hasCode(error, 'folder-missing')) throw error;
    return undefined;
  });
}
