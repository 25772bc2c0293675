import { toFailure } from '../../../../core/errors.ts';
import { holdFactsIn } from '../../../../core/holds/job-ad.ts';
import { EVENT, type LogEvent } from '../../../../core/log/events.ts';
import type { JobProgress } from '../../../../core/log/progress.ts';
import { leavesHoldByItself } from '../../../../core/policy/own-release.ts';
import type { Context } from '../step/context.ts';
import { adsOf } from '../step/queue.ts';

/**
 * What the queue adds to the log, for each job that these events leave on hold: whether it is only pausing, how its
 * program ended, and its limits. It is asked once for each hold.
 */
export async function inspectHolds(
  context: Context,
  events: readonly LogEvent[],
  successCodes: readonly number[],
): Promise<Map<number, Partial<JobProgress>>> {
  const held = new Set<number>();
  for (const { code, proc } of events) {
    if (code === EVENT.held) held.add(proc);
    if (code === EVENT.released || code === EVENT.removed) held.delete(proc);
  }
  const forAll = (news: Partial<JobProgress>): Map<number, Partial<JobProgress>> =>
    new Map([...held].map((proc) => [proc, news]));
  try {
    // One that has left the queue has more to come in the log.
    const found = forAll({ state: 'idle' });
    for (const [proc, ad] of await adsOf(context, [...held])) {
      if (leavesHoldByItself(ad)) continue;
      const holdFacts = holdFactsIn(ad, successCodes);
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
