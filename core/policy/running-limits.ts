// Why a running job has not been held or removed: each limit's value now, and how fresh its inputs are.
import { literalExpr, type Expr } from '../classad/ast.ts';
import type { Ad } from '../classad/classad.ts';
import { numberOf } from '../classad/evaluation/attributes.ts';
import { evaluate } from '../classad/evaluation/evaluate.ts';
import { parseExpression, tryParseExpression } from '../classad/parse.ts';
import { printExpression, printValue } from '../classad/print.ts';
import { readAds } from '../classad/read-ads.ts';
import { references } from '../classad/references.ts';
import { toNumber, type Value } from '../classad/value.ts';
import { siteOf, type SiteRule } from '../pool/site/site.ts';
import type { Submitter } from '../submit/world.ts';
import { durationInWords } from '../words.ts';
import { reachedFrom } from './cases.ts';
import { leastWhere } from './decide.ts';

// How often HTCondor looks at a running job's limits, and how often their inputs are renewed.

const stock = {
  PERIODIC_EXPR_INTERVAL: 60,
  MAX_PERIODIC_EXPR_INTERVAL: 1200,
  STARTER_UPDATE_INTERVAL: 300,
  SHADOW_QUEUE_UPDATE_INTERVAL: 900,
};

export type Intervals = typeof stock;

export const INTERVAL_SETTINGS = Object.keys(stock);

/** In seconds. A setting may be an expression, such as `5 * 60`. */
function intervalsOf({ config }: Submitter): Intervals {
  const entries = Object.entries(stock).map(([name, seconds]) => {
    const parsed = parseExpression(config[name] ?? '');
    return [name, (parsed.ok ? toNumber(evaluate(parsed.expr)) : undefined) ?? seconds];
  });
  return Object.fromEntries(entries) as Intervals;
}

export interface LimitInput {
  name: string;
  value: string;
  /** Such as "measured 4 min ago". */
  age: string;
}

export interface RunningLimit {
  /** A submit command or a setting of the site. */
  name: string;
  action: SiteRule['action'];
  isSites: boolean;
  text: string;
  value: string;
  state: 'true' | 'false' | 'undecided';
  meaning: string;
  inputs: LimitInput[];
}

export interface RunningLimits {
  limits: RunningLimit[];
  intervals: { name: string; seconds: number; governs: string }[];
}

/** What the machine measures and sends on. */
const measured =
  /^(memoryusage|residentsetsize|proportionalsetsizekb|imagesize|diskusage|remote(user|sys)cpu|[cg]pus\w*usage|block(read|write)\w+|scratchdirfilecount)(_raw)?$/;
const HORIZON_SECONDS = 365 * 86400;

function ownLimits(job: Ad): SiteRule[] {
  const duration = (attribute: string, since: string): Expr | undefined =>
    job.get(attribute.toLowerCase()) && tryParseExpression(`time() - ${since} >= ${attribute}`);
  const all = [
    ['allowed_job_duration', 'hold', duration('AllowedJobDuration', 'ShadowBday')],
    ['allowed_execute_duration', 'hold', duration('AllowedExecuteDuration', 'JobCurrentStartExecutingDate')],
    ['periodic_hold', 'hold', job.get('periodichold')],
    ['periodic_remove', 'remove', job.get('periodicremove')],
  ] as const;
  return all.flatMap(([name, action, when]) => (when ? [{ name, action, when }] : []));
}

/** The queue's RemoteWallClockTime covers finished runs only. The job's shadow adds this one as it checks. */
function asShadowSees(job: Ad, now: number): Ad {
  const seconds = (numberOf(job, 'remotewallclocktime') ?? 0) + now - (numberOf(job, 'shadowbday') ?? now);
  return {
    names: () => job.names(),
    get: (name) => (name === 'remotewallclocktime' ? literalExpr(seconds) : job.get(name)),
  };
}

/** The machine stamps each report with the age of the run. */
function usageAge(job: Ad, now: number): string {
  const started = numberOf(job, 'jobcurrentstartexecutingdate');
  const lifetime = numberOf(job, 'statslifetimestarter');
  if (started === undefined || lifetime === undefined) return 'not measured yet';
  // A stamp beyond the run's age was left by an earlier run.
  if (started + lifetime > now + 2) return 'from an earlier run';
  return `measured ${durationInWords(now - started - lifetime)} ago`;
}

/** The queue's own attributes are never stale. A date among them is given in words. */
function queueAge(name: string, value: Value, now: number): string {
  if (name === 'remotewallclocktime') return 'current, with this run';
  const isDate = /date$|bday$|^entered|^last\w+time$/.test(name) && typeof value === 'bigint' && value > 0n;
  return isDate ? `that is ${durationInWords(now - Number(value))} ago` : 'current';
}

function judge(rule: SiteRule, isSites: boolean, job: Ad, now: number, submitter: Submitter): RunningLimit {
  const { name, action, when } = rule;
  const valueAt = (expr: Expr, at: number): Value =>
    evaluate(expr, { my: asShadowSees(job, at), now: at, version: submitter.version });
  const firesAfter = (wait: number): boolean => Math.trunc(toNumber(valueAt(when, now + wait)) ?? 0) !== 0;
  const read = new Map(references(when).map((each) => [each.name, each.written]));
  const isUsage = (input: string): boolean =>
    reachedFrom(job, [input])
      .keys()
      .some((each) => measured.test(each));
  const inputs = Array.from(read, ([input, written]): LimitInput => {
    const expr = input === 'currenttime' ? literalExpr(BigInt(now)) : asShadowSees(job, now).get(input);
    const value = expr && valueAt(expr, now);
    const age = isUsage(input) ? usageAge(job, now) : queueAge(input, value, now);
    return {
      name: written,
      value: printValue(value),
      age: expr || isUsage(input) ? age : 'the job has no such attribute',
    };
  });

  const value = valueAt(when, now);
  const state = toNumber(value) === undefined ? 'undecided' : firesAfter(0) ? 'true' : 'false';
  const done = action === 'hold' ? 'held' : 'removed';
  const wait = state === 'true' ? undefined : leastWhere(firesAfter, HORIZON_SECONDS);
  const every = durationInWords(intervalsOf(submitter).PERIODIC_EXPR_INTERVAL);
  let meaning = 'It is false on these figures.';
  if (state === 'true') meaning = `It is true, so expect the job to be ${done} at the next check, within ${every}.`;
  else if (wait !== undefined) meaning = `It turns true in ${durationInWords(wait)}, if only the time changes.`;
  else if (state === 'undecided') meaning = `It is ${printValue(value)}, and a job is ${done} only when it is true.`;
  return { name, action, isSites, text: printExpression(when), value: printValue(value), state, meaning, inputs };
}

const governs: Record<keyof Intervals, string> = {
  PERIODIC_EXPR_INTERVAL: 'Between checks of a running job',
  STARTER_UPDATE_INTERVAL: 'Between the machine’s reports of what the job uses, unless the machine has its own setting',
  SHADOW_QUEUE_UPDATE_INTERVAL:
    'Until a report reaches the queue, where Perch reads it. The check may see newer figures',
  MAX_PERIODIC_EXPR_INTERVAL: 'At most, between a busy scheduler’s checks of waiting and held jobs',
};

/** `text` is the job as `condor_q -long` prints it. Its time is the scheduler's, as the two clocks may differ. */
export function runningLimits(text: string, submitter: Submitter, ownNow: number): RunningLimits {
  const [job] = readAds(text);
  if (!job) return { limits: [], intervals: [] };
  const now = numberOf(job, 'servertime') ?? ownNow;
  const sites = siteOf(submitter).limits.filter(({ action }) => action !== 'release');
  const intervals = intervalsOf(submitter);
  return {
    limits: [
      ...ownLimits(job).map((rule) => judge(rule, false, job, now, submitter)),
      ...sites.map((rule) => judge(rule, true, job, now, submitter)),
    ],
    intervals: Object.entries(governs).map(([name, words]) => ({
      name,
      seconds: intervals[name as keyof Intervals],
      governs: words,
    })),
  };
}
