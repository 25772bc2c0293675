import type { Raise } from '../../../../core/study/hold-facts.ts';
import { PerchError } from '../../../../core/errors.ts';
import { amountInWords } from '../../../../core/holds/amounts.ts';
import { stopInWords } from '../../../../core/holds/cause.ts';
import { holdFactsIn, raisingEdits, stopAfter, type HeldAd } from '../../../../core/holds/job-ad.ts';
import { heldAdsOf, machineLimit } from '../following/inspect.ts';
import { commit, type Context } from '../step/context.ts';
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
