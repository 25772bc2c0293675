import type { HeldGroup, Limit } from '../hold-facts.ts';
import type { Job } from '../submission.ts';
import { plural } from '../../words.ts';
import { amountInWords, fixInWords, raisedAmount } from './amounts.ts';
import { causeOf, type Hold } from './cause.ts';

export type HeldJob = Hold & Pick<Job, 'proc' | 'label' | 'memoryMb' | 'diskKb'>;

function raising(
  limit: Limit,
  jobs: readonly HeldJob[],
  advice: string,
): Pick<HeldGroup, 'advice' | 'fix' | 'raisedFrom'> {
  const most = (amountOf: (job: HeldJob) => number | null | undefined): number =>
    jobs.reduce((largest, job) => Math.max(largest, amountOf(job) ?? 0), 0);
  const logged = most((job) => ({ memory: job.memoryMb, disk: Math.ceil((job.diskKb ?? 0) / 1024), time: 0 })[limit]);
  const used = Math.max(
    logged,
    most((job) => job.holdFacts?.used[limit]),
  );
  const allowed = most((job) => job.holdFacts?.allowed[limit]);
  if (!used && !allowed) return { advice: 'Ask for more in the submit file, then resubmit.' };
  const isCapped = jobs[0]!.holdFacts?.raise?.cappedBy !== undefined;
  const enough = most((job) => job.holdFacts?.raise?.amount);
  const amount = isCapped ? enough : Math.max(enough, raisedAmount(limit, Math.max(used, allowed)));
  const figures = [
    allowed && `The limit was ${amountInWords(limit, allowed)}.`,
    used > allowed && `${jobs.length > 1 ? 'They used up to' : 'It used'} ${amountInWords(limit, used)}.`,
    isCapped && `It can have no more than ${amountInWords(limit, amount)}.`,
  ];
  return {
    advice: [...figures, advice].filter(Boolean).join(' '),
    fix: { kind: 'raise', limit, amount },
    raisedFrom: allowed || used,
  };
}

/** Jobs that need different things stay apart, though their cause has the same title. */
function kindOf(job: HeldJob): string {
  const { title, remedy, holdsAgain } = causeOf(job);
  const { raise, again } = job.holdFacts ?? {};
  return [title, remedy, holdsAgain, raise?.cappedBy, raise?.cappedBy && raise.amount, !remedy && again?.owner].join();
}

/** Held jobs by cause, the largest group first, each with a fix that is enough for all of its jobs. */
export function groupByCause(held: readonly HeldJob[]): HeldGroup[] {
  const groups = [...Map.groupBy(held, kindOf).values()].map((jobs): HeldGroup => {
    const first = jobs[0]!;
    const { title, advice, remedy, holdsAgain = false } = causeOf(first);
    const isLimit = remedy === 'memory' || remedy === 'disk' || remedy === 'time';
    return {
      title,
      ...(isLimit ? raising(remedy, jobs, advice) : { advice, fix: remedy && { kind: remedy } }),
      holdsAgain,
      procs: jobs.map(({ proc }) => proc),
      example: { label: first.label, reason: first.holdReason ?? '' },
    };
  });
  return groups.sort((a, b) => b.procs.length - a.procs.length);
}

/** A warning before a plain release of these jobs, or of all, where some would only be held again. */
export function heldAgainInWords(groups: readonly HeldGroup[], procs?: readonly number[]): string | undefined {
  const chosen = procs && new Set(procs);
  const countIn = (group: HeldGroup): number =>
    group.holdsAgain ? group.procs.filter((proc) => !chosen || chosen.has(proc)).length : 0;
  const first = groups.find(countIn);
  if (!first) return undefined;
  const jobs = groups.reduce((sum, group) => sum + countIn(group), 0);
  const instead = first.fix ? `Instead: ${fixInWords(first.fix)}.` : first.advice;
  return `${plural(jobs, 'job')} will be held again, unless the cause has gone. ${instead}`;
}
