// SYSTEM_PERIODIC_HOLD, RELEASE and REMOVE as the form shows them. Each limit that it adds has a name of its own.
import { problemWith } from '../../classad/expression-text.ts';
import { literalOf } from '../../classad/shape.ts';
import { PerchError } from '../../errors.ts';
import { changeValue, removal } from '../../submit/edit.ts';
import { splitWords } from '../../submit/lines.ts';
import { fromLiteral, literal } from '../../submit/literal.ts';
import { sameName, type Edit } from '../../text.ts';
import { changeSettings, expressionWithoutMacros, writtenValue } from '../change-settings.ts';
import type { Settings } from '../settings.ts';
import { conditionText, readCondition, usualReason, type Condition } from './conditions.ts';

export const limitActions = ['hold', 'release', 'remove'] as const;
export type LimitAction = (typeof limitActions)[number];

export interface Reason {
  text: string;
  /** Otherwise it is the sentence itself. */
  isExpression: boolean;
}

export interface Limit {
  action: LimitAction;
  /** Empty for the setting without a name. */
  name: string;
  setting: string;
  condition: Condition;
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
export function readLimits(settings: Settings, action: LimitAction): Limit[] {
  const listed = settings.list(namesOf(action));
  const pattern = new RegExp(`^${baseOf(action)}(?:_(\\w+))?$`, 'i');
  const limits = settings.all().flatMap(({ name: setting }) => {
    const match = pattern.exec(setting);
    const name = match?.[1] ?? '';
    if (!match || /^NAMES$|(?:^|_)(?:REASON|SUBCODE)$/i.test(name)) return [];
    const condition = readCondition(writtenValue(settings, setting));
    const reason = readReason(writtenValue(settings, `${setting}_REASON`));
    return { action, name, setting, condition, reason, isListed: !name || listed.some((each) => sameName(each, name)) };
  });
  const place = ({ name, isListed }: Limit): number =>
    name && isListed ? listed.findIndex((each) => sameName(each, name)) : listed.length + Number(!isListed);
  return limits.sort((a, b) => place(a) - place(b));
}

/** A new list starts from its own earlier value, so that the pool keeps the limits it has. */
function listing(settings: Settings, action: LimitAction, name: string): Record<string, string> {
  const names = namesOf(action);
  return { [names]: `${settings.get(names) ? writtenValue(settings, names) : `$(${names})`} ${name}`.trim() };
}

export function listLimit(settings: Settings, { action, name, setting }: Limit): Edit[] {
  return changeSettings(settings, listing(settings, action, name), setting);
}

const stems: Record<Condition['kind'], string> = {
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
  condition: Condition,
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
    [setting]: conditionText(condition),
    [`${setting}_REASON`]: reasonText({ text: usualReason(condition), isExpression: false }),
  });
}

/** A reason that Perch worded follows the condition. */
export function setCondition(settings: Settings, limit: Limit, condition: Condition): Edit[] {
  const { setting, reason } = limit;
  const values: Record<string, string | undefined> = { [setting]: conditionText(condition) };
  if (reason.text && reason.text === usualReason(limit.condition)) {
    values[`${setting}_REASON`] = reasonText({ text: usualReason(condition), isExpression: false });
  }
  return changeSettings(settings, values, setting);
}

export function setReason(settings: Settings, { setting }: Limit, reason: Reason): Edit[] {
  return changeSettings(settings, { [`${setting}_REASON`]: reasonText(reason) }, setting);
}

export function removeLimit(settings: Settings, { action, name, setting }: Limit): Edit[] {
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
