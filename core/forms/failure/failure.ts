// "If it fails": rules read from a submit file's policy commands, and written back to them.
import { commandKey } from '../../submit/commands.ts';
import type { SubmitDocument } from '../../submit/document.ts';
import { commandValue, preamble, setCommands } from '../../submit/edit.ts';
import type { Edit } from '../../text.ts';
import { readTransfer } from '../files.ts';
import { exitCommands, readExitRules } from './exit-read.ts';
import { compileExitRules, HELD_FOR_YOU } from './exit-write.ts';
import {
  FIRST_MEMORY,
  megabytesIn,
  memoryHold,
  memoryRelease,
  memoryRequest,
  MOST_MEMORY,
  readFirstMemory,
  readMemoryRule,
  readTimeLimit,
  timeHold,
  topMemory,
} from './limits.ts';
import {
  bounded,
  isExitRule,
  orderedExitRules,
  refuse,
  refuseBadRules,
  responseKey,
  ruleFor,
  type EvictionRule,
  type ExitRule,
  type FailureRule,
  type MemoryRule,
  type TimeRule,
} from './rule.ts';
import { anyOf, labelText, ownLabel, rejoin, termsOf, type Commands, type HoldCase } from './terms.ts';

const labels = ['reason', 'subcode'] as const;
const WHEN_TO_TRANSFER = 'when_to_transfer_output';
const CHECKPOINT = 'checkpoint_exit_code';

/** Every command that rules are read from. */
export const ruleCommands = [
  ...exitCommands,
  ...['on_exit_hold', 'periodic_hold'].flatMap((command) => labels.map((label) => `${command}_${label}`)),
  ...['periodic_hold', 'periodic_release', 'periodic_remove', 'allowed_execute_duration', 'allowed_job_duration'],
  FIRST_MEMORY,
  MOST_MEMORY,
  WHEN_TO_TRANSFER,
  CHECKPOINT,
];

function readEviction(doc: SubmitDocument): EvictionRule | undefined {
  const when = (commandValue(doc, WHEN_TO_TRANSFER) || 'ON_EXIT').toUpperCase();
  if (when === 'ON_EXIT_OR_EVICT') return { when: 'eviction', action: 'resume' };
  // A job that takes checkpoints continues from the last one.
  return when === 'ON_EXIT' && !commandValue(doc, CHECKPOINT) ? { when: 'eviction', action: 'restart' } : undefined;
}

/** The rules for any other failure and for an eviction are always there, unless their commands can't be read. */
export function readFailureRules(doc: SubmitDocument): FailureRule[] {
  const others = [readTimeLimit(doc)?.rule, readMemoryRule(doc), readEviction(doc)];
  return [...(readExitRules(doc)?.rules ?? []), ...others.filter((rule) => rule !== undefined)];
}

const runningHolds = (time: TimeRule | undefined, memory: MemoryRule | undefined): HoldCase[] => [
  ...(time?.action === 'hold' ? [timeHold(time)] : []),
  ...(memory ? [memoryHold] : []),
];

interface Survey {
  exits: ReturnType<typeof readExitRules>;
  time: ReturnType<typeof readTimeLimit>;
  memory: MemoryRule | undefined;
  /** For each command that rules share, the part that is not theirs. */
  own: Commands;
}

function survey(doc: SubmitDocument): Survey {
  const [exits, time, memory] = [readExitRules(doc), readTimeLimit(doc), readMemoryRule(doc)];
  const accounted = [
    time?.text,
    ...(exits?.releases ?? []),
    ...(memory ? [memoryHold.condition, memoryRelease(memory)] : []),
  ];
  const own: Commands = {};
  for (const command of ['periodic_hold', 'periodic_release', 'periodic_remove']) {
    const texts = termsOf(doc, command).map(({ text }) => text);
    const isAccounted = (text: string): boolean =>
      accounted.includes(text) && (text !== time?.text || command === time.command);
    own[command] = texts.some(isAccounted)
      ? rejoin(texts.filter((text) => !isAccounted(text)))
      : commandValue(doc, command);
  }
  const holds = {
    on_exit_hold: exits ? compileExitRules(exits.rules.map(bounded)).holds : [],
    periodic_hold: runningHolds(time?.rule, memory),
  };
  for (const [command, each] of Object.entries(holds)) {
    for (const label of labels) {
      const rest = ownLabel(commandValue(doc, `${command}_${label}`), label, each);
      own[`${command}_${label}`] = rest === 'undefined' ? undefined : rest;
    }
  }
  return { exits, time, memory, own };
}

const policyCommand = /^(on_exit_\w+|periodic_\w+|allowed_\w+_duration|checkpoint_exit_code|when_to_transfer_output)$/;

/** The policy commands that say something which the rules do not. */
export function unreadCommands(doc: SubmitDocument): string[] {
  const { exits, time, own } = survey(doc);
  const exitKeys = exitCommands.map(commandKey);
  const isUnread = (key: string): boolean => {
    if (exitKeys.includes(key)) return !exits;
    if (key in own) return Boolean(own[key]);
    if (key === WHEN_TO_TRANSFER) return !/^(ON_EXIT(_OR_EVICT)?)?$/i.test(commandValue(doc, key)!);
    return policyCommand.test(key) && key !== time?.command;
  };
  const keys = preamble(doc).flatMap((statement) => (statement.kind === 'command' ? [statement.key] : []));
  return [...new Set(keys)].filter(isUnread);
}

function exitChanges(rules: readonly ExitRule[], own: Commands): Commands {
  const { commands, holds } = compileExitRules(rules);
  const changes: Commands = { success_exit_code: undefined, on_exit_remove: undefined, ...commands };
  for (const label of labels) {
    const written = own[`on_exit_hold_${label}`];
    // The user's own words still serve for a job that is held for them.
    const cases = written ? holds.filter(({ subcode }) => subcode !== HELD_FOR_YOU) : holds;
    changes[`on_exit_hold_${label}`] = labelText(label, cases, written);
  }
  return changes;
}

function memoryChanges(doc: SubmitDocument, before: MemoryRule | undefined, rule: MemoryRule | undefined): Commands {
  if (!rule) return { request_memory: readFirstMemory(doc), [FIRST_MEMORY]: undefined, [MOST_MEMORY]: undefined };
  const changes = { request_memory: memoryRequest(rule), [MOST_MEMORY]: rule.mostMb?.toString() };
  if (before) return changes;
  const megabytes = megabytesIn(commandValue(doc, 'request_memory') ?? '');
  if (!megabytes) refuse('First give Memory an amount, such as 2 GB, under Machines. The rule starts from that.');
  return { ...changes, [FIRST_MEMORY]: String(megabytes) };
}

function evictionChanges(doc: SubmitDocument, { action }: EvictionRule): Commands {
  if (action === 'restart') return { [WHEN_TO_TRANSFER]: 'ON_EXIT' };
  if (readTransfer(doc) === 'NO') refuse('This job works on a shared disk, so its restart files are kept already.');
  // HTCondor refuses ON_EXIT_OR_EVICT with IF_NEEDED.
  return {
    [WHEN_TO_TRANSFER]: 'ON_EXIT_OR_EVICT',
    ...(readTransfer(doc) !== 'YES' && { should_transfer_files: 'YES' }),
  };
}

const exitKey = (rules: readonly ExitRule[]): string =>
  rules.map((rule) => `${rule.when === 'exit' ? rule.codes : rule.when} ${responseKey(rule)}`).join();

/** Touches only the commands of rules that changed, and keeps whatever else they say. What it writes is bounded. */
export function writeFailureRules(doc: SubmitDocument, rules: readonly FailureRule[]): Edit[] {
  refuseBadRules(rules);
  const { own, ...before } = survey(doc);
  if (!before.exits && rules.some(isExitRule)) {
    refuse('The file has its own conditions for how a job ends. Change or delete those first.');
  }
  const exits = orderedExitRules(rules);
  const [time, memory, eviction] = [ruleFor(rules, 'time'), ruleFor(rules, 'memory'), ruleFor(rules, 'eviction')];
  const isExitNew = before.exits !== undefined && exitKey(exits) !== exitKey(before.exits.rules);
  const isTimeNew = time?.seconds !== before.time?.rule.seconds || time?.action !== before.time?.rule.action;
  const isMemoryNew = memory?.doublings !== before.memory?.doublings || memory?.mostMb !== before.memory?.mostMb;
  const changes: Commands = {};

  if (isExitNew) Object.assign(changes, exitChanges(exits.map(bounded), own));
  if (isMemoryNew) Object.assign(changes, memoryChanges(doc, before.memory, memory));
  if (isExitNew || isMemoryNew) {
    const releases = isExitNew ? compileExitRules(exits.map(bounded)).releases : (before.exits?.releases ?? []);
    changes.periodic_release = anyOf([...releases, memory ? memoryRelease(memory) : '', own.periodic_release ?? '']);
  }
  const allowance = before.time?.command.startsWith('allowed') ? before.time.command : undefined;
  if (isTimeNew && allowance) changes[allowance] = time?.action === 'hold' ? String(time.seconds) : undefined;
  if (isTimeNew) {
    changes.periodic_remove = anyOf([
      time?.action === 'remove' ? timeHold(time).condition : '',
      own.periodic_remove ?? '',
    ]);
  }
  if (isTimeNew || isMemoryNew) {
    const holds = runningHolds(allowance ? undefined : time, memory);
    changes.periodic_hold = anyOf([...holds.map(({ condition }) => condition), own.periodic_hold ?? '']);
    for (const label of labels) {
      const otherwise = own[`periodic_hold_${label}`] ?? (own.periodic_hold && 'undefined');
      changes[`periodic_hold_${label}`] = labelText(label, holds, otherwise || undefined);
    }
  }
  const evictionBefore = readEviction(doc);
  const wanted = eviction ?? (evictionBefore && ({ when: 'eviction', action: 'restart' } as const));
  if (wanted && wanted.action !== evictionBefore?.action) Object.assign(changes, evictionChanges(doc, wanted));
  return setCommands(doc, changes);
}

/** Makes the memory rule stop at `largestMb`. Nothing, if no retry would ask for more as it is. */
export function fittedMemoryRule(doc: SubmitDocument, largestMb: number): Edit[] {
  const rule = readMemoryRule(doc);
  const firstMb = megabytesIn(readFirstMemory(doc) ?? '');
  if (!rule || topMemory(rule, firstMb) <= Math.max(firstMb, largestMb)) return [];
  return writeFailureRules(
    doc,
    readFailureRules(doc).map((each) => (each.when === 'memory' ? { ...rule, mostMb: largestMb } : each)),
  );
}

export type Notification = 'Never' | 'Error' | 'Complete' | 'Always';

export function readNotification(doc: SubmitDocument): Notification | undefined {
  const value = (commandValue(doc, 'notification') || 'never').toLowerCase();
  return (['Never', 'Error', 'Complete', 'Always'] as const).find((known) => known.toLowerCase() === value);
}
