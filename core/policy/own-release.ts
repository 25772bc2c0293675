import type { Ad } from '../classad/classad.ts';
import { awaitDecision } from './decide.ts';
import { HELD, SimulatedJob } from './simulated-job.ts';

const YEAR_SECONDS = 365 * 86400;
/** periodic_release passes over a hold by condor_hold. */
const HELD_BY_HAND = 1;

/** Whether a job that was put on hold is out of it already, or will be let out by its own periodic_release. */
export function leavesHoldByItself(ad: Ad): boolean {
  const job = new SimulatedJob(ad, 0, undefined);
  const code = job.number('HoldReasonCode');
  if (code === undefined) return true;
  job.now = job.number('ServerTime') ?? job.number('EnteredCurrentStatus') ?? 0;
  job.set({ JobStatus: HELD });
  return code !== HELD_BY_HAND && awaitDecision(job, [], YEAR_SECONDS)?.action === 'release';
}
