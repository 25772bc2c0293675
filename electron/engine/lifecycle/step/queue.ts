import type { ClassAd } from '../../../../core/classad/classad.ts';
import { readAds } from '../../../../core/classad/read-ads.ts';
import { procTests } from '../../../../core/holds/proc-tests.ts';
import type { Context } from './context.ts';

/**
 * Constraints that together pick these jobs. Without `procs` it is all of them, and what feeds a large sweep to the
 * queue. The token keeps off another job that has the same number, as after a scheduler has lost its queue.
 */
export function constraintsFor({ record }: Context, procs?: readonly number[]): string[] {
  const own = `ClusterId == ${record.cluster} && PerchToken == "${record.token}"`;
  return procs ? procTests(procs).map((test) => `${own} && (${test})`) : [own];
}

/** The ads of those that are still in the queue. */
export async function adsOf(context: Context, procs: readonly number[]): Promise<ClassAd[]> {
  const answers: ClassAd[][] = [];
  for (const constraint of constraintsFor(context, procs)) {
    answers.push(readAds((await context.session.condor('condor_q', ['-long', '-constraint', constraint])).stdout));
  }
  return answers.flat();
}
