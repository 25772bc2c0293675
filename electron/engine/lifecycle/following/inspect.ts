import type { HoldFacts, Raise } from '../../../../core/study/hold-facts.ts';
import { amountIn } from '../../../../core/classad/evaluation/attributes.ts';
import { toFailure } from '../../../../core/errors.ts';
import { holdFactsIn, LEAST_GAIN, mostOnMachines, type HeldAd } from '../../../../core/study/holds/job-ad.ts';
import { EVENT, type LogEvent } from '../../../../core/study/log/events.ts';
import type { JobProgress } from '../../../../core/study/log/progress.ts';
import type { Snapshot } from '../../../../core/pool/match/snapshot.ts';
import { leavesHoldByItself } from '../../../../core/policy/decide.ts';
import { siteOf } from '../../../../core/pool/site/site.ts';
import { readMachines, type Session } from '../../condor/session.ts';
import type { Context } from '../step/context.ts';
import { adsOf } from '../step/queue.ts';

const HELD_BY_POOL = 26;
/** A large pool is slow to list, and the sizes of its machines change rarely. */
const MACHINES_KEPT_MS = 10 * 60_000;

const machinesSeen = new WeakMap<Session, { at: number; snapshot: Snapshot | undefined }>();

/** Those that are still in the queue, with the rules that they are under. */
export async function heldAdsOf(context: Context, procs: readonly number[]): Promise<Map<number, HeldAd>> {
  const { session, submissions, jobs, record } = context;
  const ads = await adsOf(context, procs);
  if (!ads.size) return new Map();
  if (ads.values().some((ad) => amountIn(ad, 'HoldReasonCode') === HELD_BY_POOL)) await session.rereadRules();
  const site = siteOf(session.submitter).limits;
  const common = submissions.commands(record.id);
  return new Map(
    Array.from(ads, ([proc, ad]) => {
      const own = jobs.page(record.id, proc, 1)[0]!.plan.values;
      return [proc, { ad, site, commands: { ...common, ...own } }];
    }),
  );
}

/** The most that a machine could give the job, where that is less than this raise, with which it would wait for ever. */
export async function machineLimit({ session }: Context, { ad }: HeldAd, raise: Raise): Promise<number | undefined> {
  if (raise.limit === 'time') return undefined;
  if (!(Date.now() - (machinesSeen.get(session)?.at ?? NaN) < MACHINES_KEPT_MS)) {
    // Jobs can be managed while the pool's machines can't be listed.
    machinesSeen.set(session, { at: Date.now(), snapshot: await readMachines(session).catch(() => undefined) });
  }
  const { snapshot } = machinesSeen.get(session)!;
  return snapshot && mostOnMachines(ad, raise, snapshot);
}

async function withinMachines(context: Context, job: HeldAd, facts: HoldFacts): Promise<HoldFacts> {
  if (!facts.raise?.amount) return facts;
  const { limit, amount } = facts.raise;
  const most = await machineLimit(context, job, { limit, amount });
  if (most === undefined) return facts;
  const helps = most >= Math.max(facts.allowed[limit] ?? 0, facts.used[limit] ?? 0) * LEAST_GAIN;
  return { ...facts, raise: { limit, amount: helps ? most : undefined, cappedBy: 'machines' } };
}

/** The jobs that these events leave on hold. */
export function heldAfter(events: readonly LogEvent[]): number[] {
  const held = new Set<number>();
  for (const { code, proc } of events) {
    if (code === EVENT.held) held.add(proc);
    if (code === EVENT.released || code === EVENT.removed) held.delete(proc);
  }
  return [...held];
}

/**
 * What the queue adds to the log for each held job: whether it is only pausing, how its program ended, its limits, and
 * what would get it further. It is asked once for each hold.
 */
export async function inspectHolds(
  context: Context,
  held: readonly number[],
  successCodes: readonly number[],
): Promise<Map<number, Partial<JobProgress>>> {
  const forAll = (news: Partial<JobProgress>): Map<number, Partial<JobProgress>> =>
    new Map(held.map((proc) => [proc, news]));
  try {
    // One that has left the queue has more to come in the log.
    const found = forAll({ state: 'idle' });
    for (const [proc, job] of await heldAdsOf(context, held)) {
      if (leavesHoldByItself(job.ad)) continue;
      const holdFacts = await withinMachines(context, job, holdFactsIn(job, successCodes));
      const { exitCode = null, signal = null } = holdFacts;
      found.set(proc, { holdFacts, exitCode, signal });
    }
    return found;
  } catch (error) {
    if (toFailure(error).code === 'connection-lost') throw error;
    // A scheduler that doesn't answer must not keep results from coming home.
    return forAll({ holdFacts: undefined });
  }
}
