// What HTCondor decides about a job at one moment, and the first moment at which it decides anything.
import type { Expr } from '../classad/ast.ts';
import type { Ad } from '../classad/classad.ts';
import { printExpression } from '../classad/print.ts';
import { toNumber } from '../classad/value.ts';
import type { SiteRule } from '../pool/site/site.ts';
import { HELD, RUNNING, SimulatedJob, type SimulatedHold } from './simulated-job.ts';

/** `by` is a submit command, a site rule's name, or "machine". Absent where no rule had a say. */
export type Decision = { by?: string } & (
  { action: 'hold'; hold: SimulatedHold } | { action: 'release' | 'remove' | 'vacate' | 'requeue' | 'leave' }
);

// prettier-ignore
const periodicAttributes = { vacate: 'PeriodicVacate', hold: 'PeriodicHold', release: 'PeriodicRelease', remove: 'PeriodicRemove' };

// prettier-ignore
const durationLimits = [
  { by: 'allowed_job_duration', attribute: 'AllowedJobDuration', code: 46 },
  { by: 'allowed_execute_duration', attribute: 'AllowedExecuteDuration', code: 47 },
];

function fires(job: SimulatedJob, expr: Expr | undefined): boolean {
  return Math.trunc(toNumber(job.evaluate(expr)) ?? 0) !== 0;
}

function holdBy(
  job: SimulatedJob,
  code: number,
  { name, when, reason, subcode }: Omit<SiteRule, 'action'>,
): SimulatedHold {
  const given = job.evaluate(reason);
  const source = code === 3 ? 'job attribute' : 'system macro';
  return {
    code,
    subcode: Math.trunc(toNumber(job.evaluate(subcode)) ?? 0) | 0,
    reason:
      typeof given === 'string' && given
        ? given
        : `The ${source} ${name} expression '${printExpression(when)}' evaluated to TRUE`,
  };
}

function ownHold(job: SimulatedJob, name: string): SimulatedHold {
  const key = name.toLowerCase();
  return holdBy(job, 3, {
    name,
    when: job.get(key)!,
    reason: job.get(`${key}reason`),
    subcode: job.get(`${key}subcode`),
  });
}

function overDuration(job: SimulatedJob): Decision | undefined {
  for (const { by, attribute, code } of durationLimits) {
    const limit = job.number(attribute);
    if (limit === undefined) continue;
    job.sawClock = true;
    if (job.now - job.number('ShadowBday')! < Math.trunc(limit)) continue;
    return { action: 'hold', by, hold: { code, subcode: 0, reason: `The job exceeded ${by.replaceAll('_', ' ')}` } };
  }
  return undefined;
}

export function periodicDecision(
  job: SimulatedJob,
  site: readonly SiteRule[],
  isAtExit: boolean = false,
): Decision | undefined {
  const status = job.value('JobStatus');
  const overrun = status === RUNNING ? overDuration(job) : undefined;
  if (overrun) return overrun;
  const actions: SiteRule['action'][] = [status === HELD ? 'release' : 'hold', 'remove'];
  if (status === RUNNING && !isAtExit) actions.unshift('vacate');
  for (const action of actions) {
    const attribute = periodicAttributes[action];
    const by = `periodic_${action}`;
    if (fires(job, job.get(attribute.toLowerCase()))) {
      return action === 'hold' ? { action, by, hold: ownHold(job, attribute) } : { action, by };
    }
    const rule = site.find((each) => each.action === action && fires(job, each.when));
    if (rule)
      return action === 'hold' ? { action, by: rule.name, hold: holdBy(job, 26, rule) } : { action, by: rule.name };
  }
  return undefined;
}

export function exitDecision(job: SimulatedJob, site: readonly SiteRule[]): Decision {
  const periodic = periodicDecision(job, site, true);
  if (periodic) return periodic;
  if (fires(job, job.get('onexithold')))
    return { action: 'hold', by: 'on_exit_hold', hold: ownHold(job, 'OnExitHold') };
  const leaves = job.get('onexitremove');
  if (!leaves) return { action: 'leave' };
  // Only false keeps the job: undefined lets it leave.
  const action = Math.trunc(toNumber(job.evaluate(leaves)) ?? 1) === 0 ? 'requeue' : 'leave';
  return { action, by: job.get('jobmaxretries') ? 'max_retries' : 'on_exit_remove' };
}

/** The least whole number from 1 to `most` for which `holds`, given that it then holds for all greater ones. */
export function leastWhere(holds: (number: number) => boolean, most: number): number | undefined {
  if (most < 1) return undefined;
  let low = 0;
  let high = 1;
  while (!holds(high)) {
    if (high === most) return undefined;
    low = high;
    high = Math.min(high * 4, most);
  }
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (holds(middle)) high = middle;
    else low = middle;
  }
  return high;
}

/** Moves the job's clock on to the first periodic decision, or by `seconds` if there is none by then. */
export function awaitDecision(job: SimulatedJob, site: readonly SiteRule[], seconds: number): Decision | undefined {
  const start = job.now;
  const after = (wait: number): Decision | undefined => {
    job.now = start + wait;
    return periodicDecision(job, site);
  };
  job.sawClock = false;
  const atOnce = after(0);
  if (atOnce) return atOnce;
  const wait = job.sawClock ? leastWhere((each) => after(each) !== undefined, seconds) : undefined;
  if (wait !== undefined) return after(wait);
  job.now = start + seconds;
  return undefined;
}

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
