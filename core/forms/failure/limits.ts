// The rules that watch a running job: its time and its memory.
import { requiredValue, sidesOf } from '../../classad/comparison.ts';
import { conjuncts, elapsedSince, productOf } from '../../classad/shape.ts';
import { amountOf } from '../../classad/value.ts';
import type { SubmitDocument } from '../../submit/document.ts';
import { commandValue } from '../../submit/edit.ts';
import { parseSize } from '../../submit/units.ts';
import { durationInWords } from '../../words.ts';
import type { MemoryRule, TimeRule } from './rule.ts';
import { REASON_START, termsOf, type HoldCase, type Term } from './terms.ts';

const runStarts = ['enteredcurrentstatus', 'jobcurrentstartdate', 'jobcurrentstartexecutingdate', 'shadowbday'];

function secondsIn({ expr }: Term): number | undefined {
  if (!expr || conjuncts(expr).length !== 2 || amountOf(requiredValue(expr, 'jobstatus')) !== 2) return undefined;
  const limit = conjuncts(expr)
    .flatMap(sidesOf)
    .find(({ subject, operator }) => operator.startsWith('>') && runStarts.includes(elapsedSince(subject)?.name ?? ''));
  const seconds = limit && productOf(limit.other);
  return Number.isInteger(seconds) && seconds! > 0 ? seconds : undefined;
}

export interface TimeReading {
  rule: TimeRule;
  command: string;
  /** The term of that command which says it. */
  text: string;
}

export function readTimeLimit(doc: SubmitDocument): TimeReading | undefined {
  for (const command of ['periodic_hold', 'periodic_remove', 'allowed_execute_duration', 'allowed_job_duration']) {
    for (const term of termsOf(doc, command)) {
      const seconds = command.startsWith('periodic') ? secondsIn(term) : term.expr && productOf(term.expr);
      if (!seconds || seconds < 0 || !Number.isInteger(seconds)) continue;
      const action = command === 'periodic_remove' ? 'remove' : 'hold';
      return { rule: { when: 'time', seconds, action }, command, text: term.text };
    }
  }
  return undefined;
}

export function timeHold({ seconds }: TimeRule): HoldCase {
  return {
    condition: `JobStatus == 2 && time() - EnteredCurrentStatus > ${seconds}`,
    reason: `"${REASON_START}it ran for over ${durationInWords(seconds)}"`,
    subcode: '1002',
  };
}

/** In MB. While the memory rule has request_memory, this is what the user asked for. */
export const FIRST_MEMORY = '+FirstRequestMemory';

/** In MB. A job that asked for more than any machine has would wait for ever. */
export const MOST_MEMORY = '+MostRequestMemory';

/** Subcode 102 is what pools customarily give a hold for memory. Code 34 is HTCondor's own, under cgroups. */
export const memoryHold: HoldCase = {
  // Until a run has begun, MemoryUsage is that of the one before.
  condition: 'JobStatus == 2 && JobCurrentStartExecutingDate >= JobCurrentStartDate && MemoryUsage > MemoryProvisioned',
  reason: `strcat("${REASON_START}it used more than its ", MemoryProvisioned, " MB of memory")`,
  subcode: '102',
};

const bounds = ({ doublings, mostMb }: MemoryRule): string =>
  `${2 ** doublings} * FirstRequestMemory${mostMb ? ', MostRequestMemory' : ''}`;

/** After a hold of another kind, the job keeps what it had. */
export function memoryRequest(rule: MemoryRule): string {
  const factor = 'ifThenElse(LastHoldReasonSubCode =?= 102 || LastHoldReasonCode =?= 34, 2, 1)';
  const next = `min({${bounds(rule)}, ${factor} * MemoryProvisioned})`;
  return `ifThenElse(isUndefined(MemoryProvisioned), FirstRequestMemory, ${rule.mostMb ? `max({FirstRequestMemory, ${next}})` : next})`;
}

/** The count of unfinished runs bounds it even where a site overrides the request. */
export function memoryRelease(rule: MemoryRule): string {
  const ceiling = rule.mostMb ? `min({${bounds(rule)}})` : bounds(rule);
  return `(HoldReasonSubCode =?= 102 || HoldReasonCode =?= 34) && MemoryProvisioned < ${ceiling} && NumJobStarts - NumJobCompletions < 20`;
}

export function readMemoryRule(doc: SubmitDocument): MemoryRule | undefined {
  const request = commandValue(doc, 'request_memory') ?? '';
  const doublings = Math.log2(Number(/(\d+) \* FirstRequestMemory/.exec(request)?.[1]));
  if (!Number.isInteger(doublings) || !commandValue(doc, FIRST_MEMORY)) return undefined;
  const mostMb = request.includes('MostRequestMemory') ? Number(commandValue(doc, MOST_MEMORY)) : NaN;
  const hasNoRoom = Number(commandValue(doc, FIRST_MEMORY)) >= mostMb;
  const rule: MemoryRule = {
    when: 'memory',
    doublings,
    ...(mostMb > 0 && { mostMb }),
    ...(hasNoRoom && { hasNoRoom }),
  };
  const has = (command: string, wanted: string): boolean => termsOf(doc, command).some(({ text }) => text === wanted);
  const isWhole = has('periodic_hold', memoryHold.condition) && has('periodic_release', memoryRelease(rule));
  return isWhole && request === memoryRequest(rule) ? rule : undefined;
}

export const megabytesIn = (size: string): number => Math.ceil((parseSize(size, 'MB') ?? 0) / 2 ** 20);

export const megabytesText = (megabytes: number): string =>
  megabytes % 256 === 0 && megabytes >= 1024 ? `${megabytes / 1024} GB` : `${megabytes} MB`;

/** The amount that the memory rule starts from, as one would write it in request_memory. */
export function readFirstMemory(doc: SubmitDocument): string | undefined {
  const first = readMemoryRule(doc) && commandValue(doc, FIRST_MEMORY);
  return first && /^\d+$/.test(first) ? megabytesText(Number(first)) : first;
}

/** The most that the rule will ever ask for. */
export const topMemory = ({ doublings, mostMb = Infinity }: MemoryRule, firstMb: number): number =>
  Math.max(firstMb, Math.min(firstMb * 2 ** doublings, mostMb));
