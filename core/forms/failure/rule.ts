// The rules of "If it fails", as the window shows them.
import { PerchError } from '../../errors.ts';
import { codeInWords } from '../../policy/cases.ts';
import { MOST_CODES } from './exit-codes.ts';

export interface Retry {
  action: 'retry';
  /** Undefined only as read from a file that retries for ever. Perch never writes that. */
  times: number | undefined;
  pauseSeconds: number;
  afterwards: 'give-up' | 'hold';
}

export type Response = Retry | { action: 'hold' | 'succeed' | 'give-up' };

/** `failure` is every ending but exit code 0 that no other rule names. Only exit codes can count as success. */
export type ExitRule = ({ when: 'exit'; codes: number[] } | { when: 'crash' } | { when: 'failure' }) & Response;

export interface TimeRule {
  when: 'time';
  seconds: number;
  action: 'hold' | 'remove';
}

export interface MemoryRule {
  when: 'memory';
  doublings: number;
  /** It never asks for more than this, which a machine for the job had. Absent where no pool was known. */
  mostMb?: number;
  /** Only as read from a file: the first amount has reached `mostMb` already. */
  hasNoRoom?: true;
}

export interface EvictionRule {
  when: 'eviction';
  action: 'restart' | 'resume';
}

export type FailureRule = ExitRule | TimeRule | MemoryRule | EvictionRule;

export const MOST_RETRIES = 1000;
export const MOST_DOUBLINGS = 6;
export const USUAL_RETRY: Retry = { action: 'retry', times: 5, pauseSeconds: 0, afterwards: 'give-up' };
const LONGEST_SECONDS = 365 * 86400;

export const isExitRule = (rule: FailureRule): rule is ExitRule => ['exit', 'crash', 'failure'].includes(rule.when);

export function ruleFor<When extends FailureRule['when']>(
  rules: readonly FailureRule[],
  when: When,
): (FailureRule & { when: When }) | undefined {
  return rules.find((rule): rule is FailureRule & { when: When } => rule.when === when);
}

export const namedCodes = (rules: readonly FailureRule[]): number[] =>
  rules.flatMap((rule) => (rule.when === 'exit' ? rule.codes : []));

const isUnbounded = (rule: FailureRule): boolean =>
  isExitRule(rule) && rule.action === 'retry' && rule.times === undefined;

export const bounded = <Each extends FailureRule>(rule: Each): Each =>
  isUnbounded(rule) ? { ...rule, times: USUAL_RETRY.times } : rule;

/** Equal for responses that do the same. */
export function responseKey(response: Response): string {
  if (response.action !== 'retry') return response.action;
  return [response.times, response.pauseSeconds, response.afterwards].join();
}

/** The order in which they are read back: exit codes that share a response as one rule, a crash, any other failure. */
export function orderedExitRules(rules: readonly FailureRule[]): ExitRule[] {
  const byResponse = new Map<string, ExitRule & { when: 'exit' }>();
  for (const rule of rules) {
    if (rule.when !== 'exit' || rule.codes.length === 0) continue;
    const codes = [...(byResponse.get(responseKey(rule))?.codes ?? []), ...rule.codes];
    byResponse.set(responseKey(rule), { ...rule, codes: codes.sort((a, b) => a - b) });
  }
  const crash = ruleFor(rules, 'crash');
  return [
    ...[...byResponse.values()].sort((a, b) => a.codes[0]! - b.codes[0]!),
    ...(crash ? [crash] : []),
    ruleFor(rules, 'failure') ?? { when: 'failure', action: 'give-up' },
  ];
}

export function refuse(message: string): never {
  throw new PerchError('bad-rule', message);
}

function checkCount(value: number, least: number, most: number, message: string): void {
  if (!Number.isInteger(value) || value < least || value > most) refuse(message);
}

export function refuseBadRules(rules: readonly FailureRule[]): void {
  const codes = namedCodes(rules);
  if (codes.includes(0)) refuse('Exit code 0 is success, so it needs no rule.');
  if (codes.length > MOST_CODES) refuse(`Name at most ${MOST_CODES} codes. The rule for failing covers the rest.`);
  const repeated = codes.find((code, index) => codes.indexOf(code) !== index);
  if (repeated !== undefined) refuse(`Exit code ${codeInWords(repeated)} is named twice. Give it one rule.`);
  for (const rule of rules) {
    if (rule.when !== 'exit' && ruleFor(rules, rule.when) !== rule) refuse('There is a rule for that already.');
    if (rule.when === 'time') checkCount(rule.seconds, 1, LONGEST_SECONDS, 'Type a time above 0, up to a year.');
    if (rule.when === 'memory') {
      checkCount(rule.doublings, 1, MOST_DOUBLINGS, `Type a whole number of times, from 1 to ${MOST_DOUBLINGS}.`);
    }
    if (!isExitRule(rule)) continue;
    if (rule.action === 'succeed' && rule.when !== 'exit') refuse('Only an exit code can count as success.');
    if (rule.action !== 'retry') continue;
    checkCount(rule.times ?? 1, 1, MOST_RETRIES, `Type a whole number of times, from 1 to ${MOST_RETRIES}.`);
    checkCount(rule.pauseSeconds, 0, LONGEST_SECONDS, 'Type a pause of up to a year, or 0 for none.');
  }
}
