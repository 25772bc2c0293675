// Rules about how a run ends, as HTCondor's commands. Their conditions never overlap, so their order does not matter.
import { SUCCESS_CODES } from '../../policy/cases.ts';
import { commandKey } from '../../submit/commands.ts';
import { durationInWords } from '../../words.ts';
import { codeRanges } from './exit-codes.ts';
import { namedCodes, ruleFor, type ExitRule } from './rule.ts';
import { allOf, anyOf, REASON_START, type Commands, type HoldCase } from './terms.ts';

export const HELD_FOR_YOU = '1001';
const FIRST_PAUSE_SUBCODE = 1101;
/** A longer run of consecutive codes is written as its two ends. */
const LONGEST_LISTED_RUN = 16;

/** The codes in that list, from the expanded commands of a plan. */
export function successCodesIn(commands: Record<string, string>): number[] {
  const name = Object.keys(commands).find((each) => commandKey(each) === commandKey(`+${SUCCESS_CODES}`));
  return Array.from((commands[name ?? ''] ?? '').matchAll(/-?\d+/g), ([code]) => Number(code));
}

const listText = (codes: readonly number[]): string => `{${codes.join(', ')}}`;

/** A crash has no exit code of its own, so each condition asks about ExitBySignal first. */
function conditionOf(rule: ExitRule, rules: readonly ExitRule[]): string {
  if (rule.when === 'crash') return 'ExitBySignal';
  const codes = rule.when === 'exit' ? rule.codes : [0, ...namedCodes(rules)];
  const ranges = codeRanges(codes).filter(([first, last]) => last - first >= LONGEST_LISTED_RUN);
  const singles = codes.filter((code) => !ranges.some(([first, last]) => first <= code && code <= last));
  const member = singles.length > 1 && `member(ExitCode, ${listText(singles)})`;
  const tests = [
    ...(singles.length ? [member || `ExitCode == ${singles[0]}`] : []),
    ...ranges.map(([first, last]) => `ExitCode >= ${first} && ExitCode <= ${last}`),
  ];
  if (rule.when === 'exit') return allOf('!ExitBySignal', anyOf(tests)!);
  const other = ranges.length ? `!(${anyOf(tests)})` : member ? `!${member}` : 'ExitCode != 0';
  return ruleFor(rules, 'crash') ? `!ExitBySignal && ${other}` : `ExitBySignal || ${other}`;
}

const timesAtOnce = (rule: ExitRule): number => (rule.action === 'retry' && !rule.pauseSeconds ? rule.times! : 0);

/** max_retries bounds every retry that has no pause, and retry_until names the endings that stop sooner. */
function retryCommands(rules: readonly ExitRule[]): Commands {
  const most = Math.max(...rules.map(timesAtOnce));
  const isOtherListed = timesAtOnce(rules.at(-1)!) < most;
  const stopping = rules.filter((rule) => {
    if (most === 0) return rule.action === 'give-up' && rule.when !== 'failure';
    // A rule that stops no sooner is left out, unless nothing else would name it.
    return timesAtOnce(rule) < most || (rule.when !== 'failure' && !isOtherListed);
  });
  const terms = stopping.map((rule) =>
    allOf(conditionOf(rule, rules), timesAtOnce(rule) ? `NumJobCompletions > ${timesAtOnce(rule)}` : ''),
  );
  return { max_retries: most || terms.length ? String(most) : undefined, retry_until: anyOf(terms) };
}

function reasonText(rule: ExitRule, rules: readonly ExitRule[], outcome: string): string {
  const mayCrash = rule.when === 'failure' && !ruleFor(rules, 'crash');
  if (rule.when === 'crash') return `"${REASON_START}it crashed, and ${outcome}"`;
  if (!mayCrash) return `strcat("${REASON_START}it ended with exit code ", ExitCode, ", and ${outcome}")`;
  const ending = 'ifThenElse(ExitBySignal, "crashed", strcat("ended with exit code ", ExitCode))';
  return `strcat("${REASON_START}it ", ${ending}, ", and ${outcome}")`;
}

export interface ExitPolicy {
  commands: Commands;
  holds: HoldCase[];
  releases: string[];
}

/** Takes bounded rules in the order of `orderedExitRules`. HTCondor can only pause a job by holding it. */
export function compileExitRules(rules: readonly ExitRule[]): ExitPolicy {
  const holds: HoldCase[] = [];
  const releases: string[] = [];
  for (const rule of rules) {
    const hold = (count: string, outcome: string, subcode: string): void => {
      const condition = allOf(conditionOf(rule, rules), count);
      holds.push({ condition, reason: reasonText(rule, rules, outcome), subcode });
    };
    if (rule.action === 'hold') hold('', 'is held for you', HELD_FOR_YOU);
    if (rule.action !== 'retry') continue;
    if (rule.pauseSeconds) {
      const subcode = String(FIRST_PAUSE_SUBCODE + releases.length);
      hold(`NumJobCompletions <= ${rule.times}`, `runs again in ${durationInWords(rule.pauseSeconds)}`, subcode);
      releases.push(
        `HoldReasonCode == 3 && HoldReasonSubCode == ${subcode} && time() - EnteredCurrentStatus >= ${rule.pauseSeconds}`,
      );
    }
    if (rule.afterwards === 'hold') hold(`NumJobCompletions > ${rule.times}`, 'has no retries left', HELD_FOR_YOU);
  }
  const successes = namedCodes(rules.filter(({ action }) => action === 'succeed'));
  const commands = {
    ...retryCommands(rules),
    on_exit_hold: anyOf(holds.map(({ condition }) => condition)),
    [`+${SUCCESS_CODES}`]: successes.length > 0 ? listText(successes) : undefined,
  };
  return { commands, holds, releases };
}
