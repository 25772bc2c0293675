// What the scheduler is asked and told about a submission's jobs. They are always picked by the submission's token,
// since a scheduler that has lost its queue gives the same cluster numbers to other jobs.
import { procOf, procTests, queuePlaceOf } from '../../../../core/study/clusters.ts';
import type { JobAction } from '../../../../core/study/hold-facts.ts';
import { amountIn } from '../../../../core/classad/evaluation/attributes.ts';
import type { ClassAd } from '../../../../core/classad/classad.ts';
import { readAds } from '../../../../core/classad/read-ads.ts';
import { isFedGradually } from '../../../../core/study/plan/job-limits.ts';
import { actOnQueue, askScheduler, type QueuedJob } from '../../condor/queue.ts';
import type { SubmissionRecord } from '../../store/submission-store.ts';
import type { Context } from './context.ts';

type Asking = Pick<Context, 'session' | 'record'>;

const CLOCK_ERROR_MS = 24 * 60 * 60_000;

export const tokenTest = ({ token }: SubmissionRecord): string => `PerchToken == "${token}"`;

/** Constraints that together pick these jobs. */
export function constraintsFor(record: SubmissionRecord, procs: readonly number[]): string[] {
  const places = procs.flatMap((proc) => queuePlaceOf(record.clusters, proc) ?? []);
  return [...Map.groupBy(places, ({ cluster }) => cluster)].flatMap(([cluster, own]) =>
    procTests(own.map(({ procId }) => procId)).map(
      (test) => `ClusterId == ${cluster} && ${tokenTest(record)} && (${test})`,
    ),
  );
}

/** The whole ads of those that are still in the queue, by `proc`. */
export async function adsOf({ session, record }: Asking, procs: readonly number[]): Promise<Map<number, ClassAd>> {
  const ads = new Map<number, ClassAd>();
  for (const constraint of constraintsFor(record, procs)) {
    for (const ad of readAds((await session.condor('condor_q', ['-long', '-constraint', constraint])).stdout)) {
      ads.set(procOf(record.clusters, amountIn(ad, 'ClusterId')!, amountIn(ad, 'ProcId')!)!, ad);
    }
  }
  return ads;
}

/** All its jobs in the queue, or all that have left it. */
export function jobsIn({ session, record }: Asking, place: 'queue' | 'history'): Promise<QueuedJob[]> {
  const own = ['-constraint', tokenTest(record)];
  if (place === 'queue') return askScheduler(session, 'condor_q', own);
  const since = Math.floor((record.createdAt - CLOCK_ERROR_MS) / 1000);
  return askScheduler(session, 'condor_history', ['-completedsince', String(since), ...own]);
}

export const isGradual = ({ submissions, record }: Context): boolean =>
  isFedGradually({ commands: submissions.commands(record.id), jobs: [] });

/** What makes the jobs of a gradual sweep, in order. Such a sweep has one cluster. */
export interface Feeder {
  made: number;
  isPaused: boolean;
  /** Paused by a hold, which a release lifts. */
  isHeld: boolean;
  /** It makes no more while this many are held. */
  mostHeld: number;
}

export async function feederOf(context: Context): Promise<Feeder | undefined> {
  if (!isGradual(context)) return undefined;
  const question = ['-factory', '-long', '-constraint', tokenTest(context.record)];
  const [ad] = readAds((await context.session.condor('condor_q', question)).stdout);
  if (!ad) return undefined;
  const setting = (name: string): number => amountIn(ad, `JobMaterialize${name}`) ?? 0;
  const mostHeld = Math.min(setting('MaxIdle') || Infinity, setting('Limit') || Infinity);
  return { made: setting('NextProcId'), isPaused: setting('Paused') !== 0, isHeld: setting('Paused') === 1, mostHeld };
}

/** Holds, releases or removes these jobs, and gives those that it changed. Doing it twice does no harm. */
export async function tell(
  { session, record, lease }: Context,
  action: JobAction,
  procs: readonly number[],
  reason?: string,
): Promise<number[]> {
  lease.confirm();
  const changed = await actOnQueue(session, action, constraintsFor(record, procs), reason);
  return changed.flatMap(({ cluster, procId }) => procOf(record.clusters, cluster, procId) ?? []);
}
