import type { Ad } from '../classad/classad.ts';
import type { Scalar } from '../classad/value.ts';
import { awaitDecision, exitDecision, periodicDecision } from './decide.ts';
import { HELD, SimulatedJob } from './simulated-job.ts';

const YEAR_SECONDS = 365 * 86400;
/** Removed and completed. */
const LEAVING: unknown[] = [3, 4];
const COUNTS = /^(?:num|jobruncount|cumulative|remotewallclock)/i;

/** Whether a queued job's own rules would still start it again after a year and a billion more turns like its last. */
export function comesBackForEver(ad: Ad): boolean {
  const job = new SimulatedJob(ad, 0, undefined);
  if (LEAVING.includes(job.number('JobStatus'))) return false;
  job.now = (job.number('EnteredCurrentStatus') ?? 0) + YEAR_SECONDS;
  for (const name of ad.names()) if (COUNTS.test(name)) job.set({ [name]: 1_000_000_000n });
  job.set({ JobStatus: 1n, EnteredCurrentStatus: BigInt(job.now) });
  if (periodicDecision(job, [])?.action === 'remove') return false;

  const held = job.clone();
  for (const name of ['HoldReasonCode', 'HoldReasonSubCode', 'HoldReason']) {
    held.set({ [name]: (job.value(name) ?? job.value(`Last${name}`)) as Scalar, JobStatus: HELD });
  }
  if (held.value('HoldReasonCode') !== undefined && awaitDecision(held, [], YEAR_SECONDS)?.action === 'release')
    return true;
  return job.value('ExitBySignal') !== undefined && exitDecision(job, []).action === 'requeue';
}
