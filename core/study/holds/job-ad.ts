// What a held job's ad says: how its run ended, what would stop it again, and what raise would get it further.
import type { Expr } from '../../classad/ast.ts';
import type { Ad, ClassAd } from '../../classad/classad.ts';
import { amountIn, flagOf, textOf } from '../../classad/evaluation/attributes.ts';
import { printExpression } from '../../classad/print.ts';
import { toNumber } from '../../classad/value.ts';
import { exitDecision, leastWhere, periodicDecision, type Decision } from '../../policy/decide.ts';
import { leavesHoldByItself } from '../../policy/decide.ts';
import { Matcher } from '../../pool/match/matcher.ts';
import type { Snapshot } from '../../pool/match/snapshot.ts';
import { afterLapse, withNumbers } from '../../pool/match/verdict.ts';
import type { SiteRule } from '../../pool/site/site.ts';
import { LARGEST_LIMIT, type HoldFacts, type Limit, type Raise, type Stop } from '../hold-facts.ts';
import { raisedAmount } from './amounts.ts';
import { exceededLimit } from './cause.ts';
import { megabytes, NextRun, overrunsIn, usageIn, type Usage } from './next-run.ts';
import { ownPartOf, requestEdits, ruleEdits, withOwnPart, type Edits, type OwnedAd } from './raise.ts';

export interface HeldAd extends OwnedAd {
  site: readonly SiteRule[];
}

type Ending = Pick<HoldFacts, 'exitCode' | 'signal' | 'failed'>;

/** The ad keeps an earlier run's exit too, so it counts only for the holds that follow one. */
function ownEnding(ad: Ad, successCodes: readonly number[] = []): Ending {
  const code = amountIn(ad, 'HoldReasonCode');
  const hasExit = amountIn(ad, 'ExitCode') !== undefined || flagOf(ad, 'ExitBySignal');
  if (!hasExit || !(code === 12 || code === 33 || (code === 3 && flagOf(ad, 'OnExitHold')))) return {};
  if (flagOf(ad, 'ExitBySignal')) return { signal: amountIn(ad, 'ExitSignal'), failed: true };
  const exitCode = amountIn(ad, 'ExitCode')!;
  return { exitCode, failed: ![amountIn(ad, 'JobSuccessExitCode') ?? 0, ...successCodes].includes(exitCode) };
}

/** A hold that the job's own periodic_release lifts, as in a retry, is only a pause. */
function asStop(job: NextRun, decision: Decision | undefined): Decision | undefined {
  if (decision?.action !== 'hold') return decision?.action === 'remove' ? decision : undefined;
  const held = job.clone();
  held.hold(decision.hold, 1);
  return leavesHoldByItself(held) ? undefined : decision;
}

function edited(ad: ClassAd, edits: Edits): ClassAd {
  const copy = ad.clone();
  for (const [name, text] of Object.entries(edits)) copy.setText(name, text);
  return copy;
}

/** What would hold or remove the job if it were released, and used this much. */
function decisionOn(held: HeldAd, usage: Usage, succeeds: boolean = false): Decision | undefined {
  const { ad } = held;
  const job = new NextRun(ad);
  const waiting = asStop(job, periodicDecision(job, held.site));
  if (waiting) return waiting;
  job.run(usage);
  const hasEnded = ownEnding(ad).failed !== undefined;
  if (hasEnded) job.count('NumJobCompletions');
  if (succeeds) job.set({ ExitBySignal: false, ExitCode: BigInt(amountIn(ad, 'JobSuccessExitCode') ?? 0) });
  return asStop(job, hasEnded ? exitDecision(job, held.site) : periodicDecision(job, held.site));
}

const attributeOf = (command: string): string => command.replaceAll('_', '');

function ruleOf({ ad, site }: HeldAd, { by }: Decision): Expr {
  return site.find(({ name }) => name === by)?.when ?? ad.get(attributeOf(by!))!;
}

/** The job without the user's part of a rule, where the rest of it, which is the site's, decides the same. */
function siteAlone(held: HeldAd, { by }: Decision, usage: Usage, succeeds?: boolean): HeldAd | undefined {
  const name = attributeOf(by!);
  const part = ownPartOf(held, name);
  if (!part) return held;
  if (!part.before && !part.after) return undefined;
  const rest = { ...held, ad: edited(held.ad, { [name]: withOwnPart(part, 'false') }) };
  return decisionOn(rest, usage, succeeds)?.by === by ? rest : undefined;
}

function stopBy(held: HeldAd, decision: Decision, isSites: boolean): Stop {
  return { owner: isSites ? 'pool' : 'job', rule: `${decision.by} = ${printExpression(ruleOf(held, decision))}` };
}

/** Whole in hours and in gigabytes, so that a rule which divides by them gives its scale exactly. */
const SCALE_STEP = 3600 * 256;

/** The limit that a rule sets, in Perch's units. It has no amount where the rule follows the job's request. */
function limitIn(held: HeldAd, decision: Decision, usage: Usage): { limit: Limit; amount?: number } | undefined {
  if (decision.by!.startsWith('allowed_'))
    return { limit: 'time', amount: amountIn(held.ad, attributeOf(decision.by!)) };
  const job = new NextRun(held.ad).run(usage);
  const overrun = overrunsIn(ruleOf(held, decision), job).find(({ term }) => job.evaluate(term));
  if (!overrun || overrun.followsRequest) return overrun && { limit: overrun.limit };
  const { limit, subject, bound } = overrun;
  const [low, high] = [1, 2].map((steps) =>
    toNumber(new NextRun(held.ad).run({ ...usage, [limit]: steps * SCALE_STEP }).evaluate(subject)),
  );
  const amount = Math.round((bound * SCALE_STEP) / (high! - low!));
  return { limit, amount: Number.isFinite(amount) ? amount : undefined };
}

export function raisingEdits(held: HeldAd, raise: Raise): Edits {
  const site = held.site.flatMap(({ action, when }) => (action === 'release' ? [] : when));
  return { ...requestEdits(held.ad, raise), ...ruleEdits(held, raise, site) };
}

/** What would still stop the job after this raise, once it has used as much as before, or else `used`. */
export function stopAfter(held: HeldAd, raise: Raise, used?: number): Stop | undefined {
  const usage = usageIn(held.ad);
  const next = { ...usage, [raise.limit]: used ?? usage[raise.limit] };
  const raised = { ...held, ad: edited(held.ad, raisingEdits(held, raise)) };
  const { failed } = ownEnding(held.ad);
  const decision = decisionOn(raised, next, failed);
  return decision && stopBy(held, decision, siteAlone(raised, decision, next, failed) !== undefined);
}

const RAISES_TRIED = 6;
/** A raise by less than this would only put the hold off. */
export const LEAST_GAIN = 1.05;

function raiseFor(held: HeldAd, limit: Limit, from: number): Omit<NonNullable<HoldFacts['raise']>, 'limit'> {
  const stop = (amount: number, used?: number): Stop | undefined => stopAfter(held, { limit, amount }, used);
  const ladder = [raisedAmount(limit, from)];
  while (ladder.length < RAISES_TRIED) ladder.push(raisedAmount(limit, ladder.at(-1)!));
  const least = Math.ceil(Math.max(from, usageIn(held.ad)[limit]) * LEAST_GAIN);
  const enough = ladder.find((amount) => !stop(amount));
  if (enough === undefined && stop(least)) return { cappedBy: stop(ladder.at(-1)!)!.owner };

  // A rule may cap what a job asks for, or what it uses whatever it asks for.
  const amount = enough ?? ladder[0]!;
  const isOver = (each: number): Stop | undefined =>
    enough === undefined ? stop(each) : stop(Math.min(LARGEST_LIMIT, each * 16), each) && stop(each, each);
  if (!isOver(amount)) return { amount };
  const most = isOver(least) ? 0 : least - 1 + leastWhere((more) => !!isOver(least + more), amount - least)!;
  return { amount: most || undefined, cappedBy: isOver(amount)!.owner };
}

export function holdFactsIn(held: HeldAd, successCodes: readonly number[] = []): HoldFacts {
  const { ad, site } = held;
  const usage = usageIn(ad);
  const [holdCode, holdSubcode] = [amountIn(ad, 'HoldReasonCode') ?? 0, amountIn(ad, 'HoldReasonSubCode') ?? 0];
  const ending = ownEnding(ad, successCodes);
  const facts: HoldFacts = {
    ...ending,
    allowed: {
      memory: amountIn(ad, 'MemoryProvisioned') ?? amountIn(ad, 'RequestMemory'),
      disk: megabytes(amountIn(ad, 'DiskProvisioned') ?? amountIn(ad, 'RequestDisk')),
    },
    used: { memory: usage.memory, disk: usage.disk },
    keepsProgram: ad.has('TransferExecutable') && !flagOf(ad, 'TransferExecutable'),
    isRepeat:
      amountIn(ad, 'LastHoldReasonCode') === holdCode && (amountIn(ad, 'LastHoldReasonSubCode') ?? 0) === holdSubcode,
  };
  const decision = decisionOn(held, usage);
  if (decision) {
    const sites = siteAlone(held, decision, usage);
    const despiteSuccess = !ending.failed || decisionOn(held, usage, true) !== undefined;
    const overrun =
      despiteSuccess && [3, 26, 46, 47].includes(holdCode) ? limitIn(sites ?? held, decision, usage) : undefined;
    if (overrun?.amount) facts.allowed[overrun.limit] = overrun.amount;
    const hasRestartFiles = ad.has('CheckpointNumber') || Boolean(textOf(ad, 'SpooledOutputFiles'));
    const resumes = overrun?.limit === 'time' && hasRestartFiles && !decisionOn(held, { ...usage, time: 1 });
    facts.again = { ...stopBy(held, decision, sites !== undefined), limit: overrun?.limit, despiteSuccess, resumes };
  } else if (holdCode !== 26 || site.some(({ action }) => action === 'hold')) {
    facts.again = null;
  }
  const limit = exceededLimit({
    holdCode,
    holdSubcode,
    holdReason: textOf(ad, 'HoldReason') ?? null,
    holdFacts: facts,
  });
  const from = limit && Math.max(facts.allowed[limit] ?? 0, facts.used[limit] ?? 0);
  return from ? { ...facts, raise: { limit, ...raiseFor(held, limit, from) } } : facts;
}

/** Machines hand out memory in steps of this. */
const STEP_MB = 128;

/** The most that any machine could give the job, where that is less than this raise. */
export function mostOnMachines(ad: Ad, { limit, amount }: Raise, snapshot: Snapshot): number | undefined {
  const [name, unit] = limit === 'memory' ? ['requestmemory', 1] : ['requestdisk', 1024];
  const fits = (megabytes: number): boolean => {
    const job = withNumbers(ad, new Map([[name, megabytes * unit]]));
    const matcher = new Matcher(snapshot, job, { now: amountIn(ad, 'ServerTime') ?? 0 });
    const { free, busy } = (afterLapse(matcher)?.matcher ?? matcher).standing();
    return !free.or(busy).isEmpty() || matcher.unknown !== undefined;
  };
  // A job that fits nowhere as it is may be in a pool whose machines come and go.
  if (fits(amount) || !fits((amountIn(ad, name) ?? 1) / unit)) return undefined;
  return (leastWhere((steps) => !fits(steps * STEP_MB), Math.ceil(amount / STEP_MB))! - 1) * STEP_MB;
}
