import { textOf } from '../classad/attributes.ts';
import type { Ad } from '../classad/classad.ts';
import { evaluate } from '../classad/evaluate.ts';
import { isTrue } from '../classad/value.ts';
import type { Matcher } from '../match/matcher.ts';
import { whenEmpty } from '../match/slot.ts';
import type { Machine, Snapshot } from '../match/snapshot.ts';
import { sameName } from '../text.ts';
import { listInWords } from '../words.ts';
import { factsInWords, needInWords } from './condition-words.ts';
import { partsOfJob, type ExplainedJob, type Part } from './conditions.ts';
import { isAboutSystem } from './demand.ts';
import { refusalInWords } from './refusal.ts';

const FAULTS_LISTED = 3;

const stateWords: Record<string, string> = {
  Claimed: 'it is running another job',
  Matched: 'it is about to start another job',
  Preempting: 'it is stopping another job',
  Drained: 'it is being emptied of jobs',
};

/** One sentence on why the machine takes the job or does not, going by its best slot. */
function sentenceFor(matcher: Matcher, job: ExplainedJob, { name, slots }: Machine): string {
  const { options } = matcher;
  const parts = partsOfJob(job, options.version);
  const unmet = (slot: Ad): Part[] =>
    parts.filter(({ expr }) => !isTrue(evaluate(expr, { ...options, my: job.ad, target: slot })));

  const needs = (faults: Part[]): string => listInWords(faults.map(({ expr }) => needInWords(expr, job.ad)));

  const { free, busy, refuse } = matcher.standing();
  if (slots.some(({ index }) => free.has(index))) return `${name} can start the job now.`;
  const taken = slots.find(({ index }) => busy.has(index));
  if (taken) {
    const short = unmet(taken);
    const left = factsInWords(short, job.ad, taken);
    const why =
      stateWords[textOf(taken, 'state') ?? ''] ??
      (left ? `it ${left} free, and the job needs ${needs(short)}` : 'other jobs leave it no room');
    return `${name} fits the job but is busy: ${why}.`;
  }
  const refusing = slots.find(({ index }) => refuse.has(index));
  if (refusing) return `${name} refuses the job: ${refusalInWords(whenEmpty(refusing), job.ad, options)}.`;

  const [nearest] = slots
    .map(whenEmpty)
    .map((slot) => ({ slot, faults: unmet(slot).slice(0, FAULTS_LISTED) }))
    .sort((a, b) => a.faults.length - b.faults.length);
  const { slot, faults } = nearest!;
  if (!faults.length) return `${name} does not fit: the job has no requirements to match.`;
  const has = factsInWords(faults, job.ad, slot);
  const isAssumed = faults.some(({ origin, expr }) => origin === 'appended' && isAboutSystem(expr));
  const aside = isAssumed ? " (HTCondor assumes the access point's system unless the job names one)" : '';
  return `${name} does not fit: ${has && `it ${has}, and `}the job needs ${needs(faults)}${aside}.`;
}

/** The pool query. Undefined while there is no job to ask about. */
export function explainMachine(
  { machines }: Snapshot,
  { name }: { name: string },
  job?: { matcher: Matcher; jobAd: ExplainedJob },
): string | undefined {
  const machine = machines.find((each) => sameName(each.name, name));
  return machine ? job && sentenceFor(job.matcher, job.jobAd, machine) : `The pool has no machine named ${name}.`;
}
