import { durationInWords, listInWords, plural } from '../../words.ts';
import type { ExitRule, Response, Rule } from './rule.ts';

/** "any failure" becomes "any other failure" once a rule names some. */
export function failureInWords(rules: readonly Rule[]): string {
  return rules.some(({ when }) => when === 'exit' || when === 'crash') ? 'fails in any other way' : 'fails';
}

function endingInWords(rule: ExitRule, rules: readonly Rule[]): string {
  if (rule.when === 'exit') return `ends with exit code ${listInWords(rule.codes.map(String), 'or')}`;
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

export function ruleInWords(rule: Rule, rules: readonly Rule[]): string {
  switch (rule.when) {
    case 'time':
      return `If a job runs for over ${durationInWords(rule.seconds)}, it is ${rule.action === 'hold' ? 'held for you' : 'removed'}.`;
    case 'memory':
      return `If a job runs out of memory, it is tried again with twice as much, up to ${2 ** rule.doublings} times the first amount.`;
    case 'eviction':
      return `If its owner takes the machine back, a job ${rule.action === 'resume' ? 'continues from its restart files' : 'starts again'}.`;
    default:
      return `If a job ${endingInWords(rule, rules)}, ${responseInWords(rule)}.`;
  }
}
