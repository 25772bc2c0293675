// SYSTEM_PERIODIC_HOLD, RELEASE and REMOVE as the form shows them. Each limit that it adds has a name of its own.
import type { Expr } from '../classad/ast.ts';
import { sidesOf } from '../classad/comparison.ts';
import { joinParts, problemWith, readExpression } from '../classad/expression-text.ts';
import { printExpression } from '../classad/print.ts';
import { conjuncts, literalOf, productOf, withoutParentheses } from '../classad/shape.ts';
import { PerchError } from '../errors.ts';
import type { Settings } from '../pool/settings.ts';
import { changeValue, removal } from '../submit/edit.ts';
import { splitWords } from '../submit/lines.ts';
import { fromLiteral, literal } from '../submit/literal.ts';
import { sameName, textAt, type Edit } from '../text.ts';
import { diskInWords, durationInWords, plural } from '../words.ts';
import { changeSettings, expressionWithoutMacros, writtenValue } from './change-settings.ts';

// The conditions of a site limit that have a sentence in the form.

const IN_THIS_STATE = 'time() - EnteredCurrentStatus > {amount}';

/** Each is a list of tests that must all hold. */
const templates = {
  running: ['JobStatus == 2', IN_THIS_STATE],
  idle: ['JobStatus == 1', IN_THIS_STATE],
  held: ['JobStatus == 5', IN_THIS_STATE],
  // Until a run has begun, MemoryUsage is that of the one before.
  memory: [
    'JobStatus == 2',
    'JobCurrentStartExecutingDate >= JobCurrentStartDate',
    '100.0 * MemoryUsage / RequestMemory > {amount}',
  ],
  disk: ['JobStatus == 2', 'DiskUsage > {amount}'],
  starts: ['JobStatus == 1', 'NumJobStarts >= {amount}'],
  // A job whose input never arrives has no NumJobStarts to count.
  transfer: ['(HoldReasonCode == 12 || HoldReasonCode == 13)', IN_THIS_STATE, 'NumShadowStarts < {tries}'],
};

export type LimitKind = keyof typeof templates;

export interface MeasuredTrigger {
  kind: LimitKind;
  /** Seconds, a percentage of the request, KB or a count. */
  amount: number;
  tries?: number;
  /** Further tests, which narrow it to some jobs. */
  only: string;
}

export type Trigger = MeasuredTrigger | { kind: 'expression'; text: string };

function triggerText(condition: Trigger): string {
  const own = condition.kind === 'expression' ? condition.text : condition.only;
  const problem = problemWith(own);
  if (problem) throw new PerchError('bad-limit', problem);
  if (condition.kind === 'expression') return own.trim() || 'false';
  const tests = templates[condition.kind].join(' && ').replace(/\{(amount|tries)\}/g, (_, key: 'amount' | 'tries') => {
    const number = condition[key]!;
    if (Number.isSafeInteger(number) && number > 0) return String(number);
    const isCount = key === 'tries' || ['starts', 'memory'].includes(condition.kind);
    throw new PerchError('bad-limit', `Type a ${isCount ? 'whole ' : ''}number above 0.`);
  });
  return joinParts([tests, own.trim()], '&&');
}

/** The usual spellings of one test come out the same. */
const spelling = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[\s()]|\bmy\./g, '')
    .replaceAll('=?=', '==')
    .replaceAll('currenttime', 'time');

/** The number that the test has in the template's gap, or true for a template without one. */
function fit(test: Expr, template: string): number | boolean {
  const expr = withoutParentheses(test);
  const [fixed, gap] = template.split('{');
  if (!gap) return spelling(printExpression(expr)) === spelling(fixed!);
  const side = sidesOf(expr).find(
    ({ subject, operator }) => spelling(printExpression(subject) + operator) === spelling(fixed!),
  );
  const number = (side && productOf(side.other)) ?? 0;
  return Number.isSafeInteger(number) && number > 0 && number;
}

export function readTrigger(text: string): Trigger {
  const source = readExpression(text);
  if ('problem' in source || !source.root) return { kind: 'expression', text };
  const tests = conjuncts(source.root);
  for (const [kind, template] of Object.entries(templates) as [LimitKind, string[]][]) {
    const found = template.map((wanted) => tests.find((test) => fit(test, wanted)));
    if (found.includes(undefined)) continue;
    const [amount, tries] = template
      .map((wanted, at) => fit(found[at]!, wanted))
      .filter((fill) => typeof fill === 'number');
    const rest = tests.filter((test) => !found.includes(test));
    const only = rest.map((test) => textAt(source, rest.length > 1 ? test : withoutParentheses(test))).join(' && ');
    return { kind, amount: amount!, tries, only };
  }
  return { kind: 'expression', text };
}

/** What the job's owner is told, until the administrator words it. */
function usualReason(condition: Trigger): string {
  if (condition.kind === 'expression') return '';
  const { kind, amount } = condition;
  const time = durationInWords(amount);
  return {
    running: `It ran for over ${time}, the limit at this site.`,
    idle: `It waited for over ${time} without starting.`,
    held: `It was held for over ${time}.`,
    memory: `It used over ${amount}% of the memory it asked for. Raise request_memory.`,
    disk: `It used over ${diskInWords(amount)} of disk, the limit at this site.`,
    starts: `It was started ${plural(amount, 'time')} without finishing.`,
    transfer: 'Its file transfer is being tried again.',
  }[kind];
}

export const limitActions = ['hold', 'release', 'remove'] as const;
export type LimitAction = (typeof limitActions)[number];

export interface Reason {
  text: string;
  /** Otherwise it is the sentence itself. */
  isExpression: boolean;
}

export interface SiteLimit {
  action: LimitAction;
  /** Empty for the setting without a name. */
  name: string;
  setting: string;
  condition: Trigger;
  reason: Reason;
  /** HTCondor ignores a named limit that its names list leaves out. */
  isListed: boolean;
}

const baseOf = (action: LimitAction): string => `SYSTEM_PERIODIC_${action.toUpperCase()}`;
const namesOf = (action: LimitAction): string => `${baseOf(action)}_NAMES`;

function readReason(text: string): Reason {
  const expr = expressionWithoutMacros(text, { syntax: 'new' });
  const value = expr && literalOf(expr);
  return typeof value === 'string' ? { text: fromLiteral(value), isExpression: false } : { text, isExpression: !!text };
}

/** HTCondor reads a reason with C's escapes, so a Windows path needs its backslashes doubled. */
function reasonText({ text, isExpression }: Reason): string | undefined {
  if (!text.trim()) return undefined;
  const problem = isExpression && problemWith(text);
  if (problem) throw new PerchError('bad-limit', problem);
  return isExpression ? text : literal(`"${text.replace(/\s*[\r\n]\s*/g, ' ').replace(/["\\]/g, '\\$&')}"`);
}

/** In the order that HTCondor tries them: the listed names, then the setting without one. */
export function readLimits(settings: Settings, action: LimitAction): SiteLimit[] {
  const listed = settings.list(namesOf(action));
  const pattern = new RegExp(`^${baseOf(action)}(?:_(\\w+))?$`, 'i');
  const limits = settings.all().flatMap(({ name: setting }) => {
    const match = pattern.exec(setting);
    const name = match?.[1] ?? '';
    if (!match || /^NAMES$|(?:^|_)(?:REASON|SUBCODE)$/i.test(name)) return [];
    const condition = readTrigger(writtenValue(settings, setting));
    const reason = readReason(writtenValue(settings, `${setting}_REASON`));
    return { action, name, setting, condition, reason, isListed: !name || listed.some((each) => sameName(each, name)) };
  });
  const place = ({ name, isListed }: SiteLimit): number =>
    name && isListed ? listed.findIndex((each) => sameName(each, name)) : listed.length + Number(!isListed);
  return limits.sort((a, b) => place(a) - place(b));
}

/** A new list starts from its own earlier value, so that the pool keeps the limits it has. */
function listing(settings: Settings, action: LimitAction, name: string): Record<string, string> {
  const names = namesOf(action);
  return { [names]: `${settings.get(names) ? writtenValue(settings, names) : `$(${names})`} ${name}`.trim() };
}

export function listLimit(settings: Settings, { action, name, setting }: SiteLimit): Edit[] {
  return changeSettings(settings, listing(settings, action, name), setting);
}

const stems: Record<Trigger['kind'], string> = {
  running: 'RunTime',
  idle: 'WaitTime',
  held: 'HeldTime',
  memory: 'Memory',
  disk: 'Disk',
  starts: 'Restarts',
  transfer: 'Transfer',
  expression: 'Rule',
};

/** The name is one that is neither in the text nor `taken` by another, since it would replace that limit. */
export function addLimit(
  settings: Settings,
  action: LimitAction,
  condition: Trigger,
  taken: readonly string[] = [],
): Edit[] {
  const isTaken = (name: string): boolean =>
    settings.get(`${baseOf(action)}_${name}`) !== undefined ||
    [...settings.list(namesOf(action)), ...taken].some((each) => sameName(each, name));
  let name = stems[condition.kind];
  for (let number = 2; isTaken(name); number++) name = `${stems[condition.kind]}${number}`;
  const setting = `${baseOf(action)}_${name}`;
  return changeSettings(settings, {
    ...listing(settings, action, name),
    [setting]: triggerText(condition),
    [`${setting}_REASON`]: reasonText({ text: usualReason(condition), isExpression: false }),
  });
}

/** A reason that Perch worded follows the condition. */
export function setTrigger(settings: Settings, limit: SiteLimit, condition: Trigger): Edit[] {
  const { setting, reason } = limit;
  const values: Record<string, string | undefined> = { [setting]: triggerText(condition) };
  if (reason.text && reason.text === usualReason(limit.condition)) {
    values[`${setting}_REASON`] = reasonText({ text: usualReason(condition), isExpression: false });
  }
  return changeSettings(settings, values, setting);
}

export function setReason(settings: Settings, { setting }: SiteLimit, reason: Reason): Edit[] {
  return changeSettings(settings, { [`${setting}_REASON`]: reasonText(reason) }, setting);
}

export function removeLimit(settings: Settings, { action, name, setting }: SiteLimit): Edit[] {
  const names = namesOf(action);
  const unlisted = (settings.get(names)?.assignments ?? []).flatMap((assignment, at) => {
    const words = splitWords(assignment.value);
    const kept = words.filter((word) => !sameName(word, name));
    if (kept.length === words.length) return [];
    const saysNothing = kept.length ? sameName(kept.join(), `$(${names})`) : at === 0;
    const { document } = settings;
    return saysNothing ? removal(document, assignment.range) : changeValue(document, assignment, kept.join(' '));
  });
  const gone = ['', '_REASON', '_SUBCODE'].map((suffix) => [setting + suffix, undefined] as const);
  return [...unlisted, ...changeSettings(settings, Object.fromEntries(gone))];
}
