import { parseExpression } from '../../classad/parse.ts';
import { references } from '../../classad/references.ts';
import { literalOf, withoutParentheses } from '../../classad/shape.ts';
import { sameName } from '../../text.ts';
import { shown, type AdBuilder } from './ad-builder.ts';
import { leadingInteger, readInteger } from './values.ts';

const notifications = ['Never', 'Always', 'Complete', 'Error', 'Start'];

// prettier-ignore
const signalsByNumber = new Map([
  [1, 'HUP'], [2, 'INT'], [3, 'QUIT'], [4, 'ILL'], [5, 'TRAP'], [6, 'ABRT'], [7, 'BUS'], [8, 'FPE'], [9, 'KILL'],
  [10, 'USR1'], [11, 'SEGV'], [12, 'USR2'], [13, 'PIPE'], [14, 'ALRM'], [15, 'TERM'], [17, 'CHLD'], [18, 'CONT'],
  [19, 'STOP'], [20, 'TSTP'], [21, 'TTIN'], [22, 'TTOU'], [23, 'URG'], [24, 'XCPU'], [25, 'XFSZ'], [26, 'VTALRM'],
  [27, 'PROF'], [28, 'WINCH'], [29, 'IO'],
]);

const schedule = ['CronMinute', 'CronHour', 'CronDayOfMonth', 'CronMonth', 'CronDayOfWeek', 'DeferralTime'];

export function setStatus(builder: AdBuilder): void {
  const isHeld = builder.boolean('hold');
  builder.set('JobStatus', isHeld ? 5n : 1n);
  if (!isHeld) return;
  builder.set('HoldReasonCode', 15n);
  builder.set('HoldReason', "submitted on hold at user's request");
}

export function setNotification(builder: AdBuilder): void {
  const choices = builder.has('notifyOnStart') ? notifications : notifications.slice(0, -1);
  const choice =
    builder.choice('notification', 'JobNotification', choices) ??
    builder.setting('JOB_DEFAULT_NOTIFICATION') ??
    'Never';
  const number = notifications.findIndex((name) => sameName(name, choice));
  builder.set('JobNotification', BigInt(Math.max(number, 0)));
}

/** The text as one operand of `||`. Only `?:` and the conditional can bind more loosely. */
function asAlternative(text: string): string {
  return text.includes('?') && /\?(?![=])/.test(text) ? `(${text})` : text;
}

function stopCondition(builder: AdBuilder): string | undefined {
  const text = builder.text('retry_until');
  if (text === undefined || !builder.checkExpression(text, 'retry_until')) return text;
  const parsed = parseExpression(text);
  // `ExitCode =?= 13` has a value even without a job, yet stays a condition.
  const code = parsed.ok && references(parsed.expr).length > 0 ? undefined : readInteger(text);
  return code === undefined ? asAlternative(text) : `ExitCode =?= ${code}`;
}

export function setRetries(builder: AdBuilder): void {
  const retries = builder.integer('max_retries', 'JobMaxRetries');
  const success = builder.integer('success_exit_code', 'JobSuccessExitCode');
  const until = stopCondition(builder);
  if (retries === undefined && success === undefined && until === undefined) {
    return builder.copyExpression('on_exit_remove', 'OnExitRemove');
  }
  builder.set('JobMaxRetries', retries);
  builder.setDefault('JobMaxRetries', readInteger(builder.setting('DEFAULT_JOB_MAX_RETRIES') ?? '2'));
  builder.setDefault('OnExitHold', false);
  builder.set('JobSuccessExitCode', success);
  if (builder.ad.has('OnExitRemove') && success === undefined && until === undefined) return;

  const own = builder.text('on_exit_remove', 'OnExitRemove');
  if (own !== undefined) builder.checkExpression(own, ['on_exit_remove', 'OnExitRemove']);
  const reasonsToLeave = [
    'NumJobCompletions > JobMaxRetries',
    `ExitCode =?= ${success === undefined ? 0 : 'JobSuccessExitCode'}`,
    until,
    own && asAlternative(own),
  ];
  builder.ad.setText('OnExitRemove', reasonsToLeave.filter(Boolean).join(' || '));
}

export function setSignals(builder: AdBuilder): void {
  const names = [...signalsByNumber.values()].map((name) => `SIG${name}`);
  if (builder.valueOf('JobUniverse') !== 5n) builder.set('KillSig', 'SIGTERM');
  for (const [command, attribute] of [
    ['kill_sig', 'KillSig'],
    ['remove_kill_sig', 'RemoveKillSig'],
    ['hold_kill_sig', 'HoldKillSig'],
  ] as const) {
    const text = builder.text(command, attribute);
    if (text === undefined) continue;
    const number = leadingInteger(text);
    const name = number ? `SIG${signalsByNumber.get(number)}` : text.toUpperCase();
    if (names.includes(name)) builder.set(attribute, name);
    else builder.refuse('bad-value', [command, attribute], `${shown(text)} is no signal. Write one such as SIGTERM.`);
  }
  const timeout = builder.text('kill_sig_timeout', 'KillSigTimeout');
  if (timeout !== undefined) builder.set('KillSigTimeout', BigInt(leadingInteger(timeout)));
}

export function startsLater({ ad }: AdBuilder): boolean {
  return schedule.some((attribute) => ad.has(attribute));
}

function setSeconds(builder: AdBuilder, attribute: string, command: string, cronCommand?: string): boolean {
  const forCron = cronCommand && builder.text(cronCommand, cronCommand.replaceAll('_', ''));
  const text = forCron ?? builder.text(command, attribute);
  if (text === undefined) return false;
  const blamed = forCron ? cronCommand : command;
  builder.setExpression(attribute, text, blamed);
  const parsed = parseExpression(text);
  if (parsed.ok && withoutParentheses(parsed.expr).kind === 'literal') {
    const seconds = literalOf(parsed.expr);
    if (typeof seconds !== 'bigint' || seconds < 0n) {
      builder.refuse('bad-value', [blamed, attribute], `${blamed} must be whole seconds, not ${shown(text)}.`);
    }
  }
  return true;
}

export function setDeferral(builder: AdBuilder): void {
  if (setSeconds(builder, 'DeferralTime', 'deferral_time') && builder.universe === 'scheduler') {
    builder.refuse('conflict', 'deferral_time', "A scheduler job can't start at a set time. Use universe = local.");
  }
  if (!startsLater(builder)) return;
  if (!setSeconds(builder, 'DeferralWindow', 'deferral_window', 'cron_window')) builder.set('DeferralWindow', 0n);
  if (!setSeconds(builder, 'DeferralPrepTime', 'deferral_prep_time', 'cron_prep_time')) {
    builder.set('DeferralPrepTime', 300n);
  }
}
