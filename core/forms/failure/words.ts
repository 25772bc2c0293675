import { durationInWords, listInWords, plural } from '../../words.ts';
import { exitCodeTexts } from './exit-codes.ts';
import { megabytesText, topMemory } from './limits.ts';
import type { ExitRule, FailureRule, MemoryRule, Response } from './rule.ts';

/** "any failure" becomes "any other failure" once a rule names some. */
export function failureInWords(rules: readonly FailureRule[]): string {
  return rules.some(({ when }) => when === 'exit' || when === 'crash') ? 'fails in any other way' : 'fails';
}

function endingInWords(rule: ExitRule, rules: readonly FailureRule[]): string {
  if (rule.when === 'exit') return `ends with exit code ${listInWords(exitCodeTexts(rule.codes), 'or')}`;
  return rule.when === 'crash' ? 'crashes' : failureInWords(rules);
}

function responseInWords(response: Response): string {
  if (response.action !== 'retry') {
    return { hold: 'it is held for you', succeed: 'that counts as success', 'give-up': 'it is not tried again' }[
      response.action
    ];
  }
  const { times, pauseSeconds, afterwards } = response;
  return [
    'it goes back to the queue',
    times === undefined ? 'with no limit' : `at most ${times === 1 ? 'once' : plural(times, 'time')}`,
    ...(pauseSeconds ? [`${durationInWords(pauseSeconds)} apart`] : []),
    ...(afterwards === 'hold' ? ['and is then held for you'] : []),
  ].join(', ');
}

export function ruleInWords(rule: FailureRule, rules: readonly FailureRule[]): string {
  switch (rule.when) {
    case 'time':
      return `If a job runs for over ${durationInWords(rule.seconds)}, it is ${rule.action === 'hold' ? 'held for you' : 'removed'}.`;
    case 'memory':
      if (rule.hasNoRoom) return 'If a job runs out of memory, it is held: it asks for the most that it may already.';
      return `If a job runs out of memory, it is tried again with twice as much, up to ${2 ** rule.doublings} times the first amount${rule.mostMb ? ` and at most ${megabytesText(rule.mostMb)}` : ''}.`;
    case 'eviction':
      return `If its owner takes the machine back, a job ${rule.action === 'resume' ? 'continues from its restart files' : 'starts again'}.`;
    default:
      return `If a job ${endingInWords(rule, rules)}, ${responseInWords(rule)}.`;
  }
}

/** What the memory rule comes to. `largestMb` is the most that a machine for the job has, where that is known. */
export function memoryStepsInWords(rule: MemoryRule, firstMb: number, largestMb: number | undefined): string {
  const topMb = topMemory(rule, firstMb);
  const [first, top] = [firstMb, topMb].map(megabytesText);
  if (topMb === firstMb) {
    const why = largestMb && largestMb <= firstMb ? 'no machine for this job has more' : 'may not ask for more';
    return `It starts at ${first} and ${why}, so it is held with no retry.`;
  }
  const steps = `From ${first} up to ${top}`;
  if (largestMb === undefined && !rule.mostMb) {
    return `${steps}, and it would wait for ever if no machine has that. Submit lowers it to what the pool has.`;
  }
  if (largestMb && topMb > largestMb) {
    return `${steps}, but it would wait for ever: no machine for this job has over ${megabytesText(largestMb)}.`;
  }
  return `${steps}${topMb === largestMb ? ', the most that a machine for this job has' : ''}. If that is too little, it is held.`;
}
