import { REASON_START } from '../../forms/failure/terms.ts';
import { exitInWords } from '../log/exit-words.ts';
import type { HoldFacts, Limit, Stop } from '../hold-facts.ts';
import type { Job } from '../submission.ts';
import { amountInWords } from './amounts.ts';
import { EDIT_AND_RESUBMIT, passing, plainCauses, type Cause } from './plain-causes.ts';

export type Hold = Pick<Job, 'holdCode' | 'holdSubcode' | 'holdReason' | 'holdFacts'>;

const NO_SUCH_FILE = 2;
const LONGEST_QUOTE = 80;

/** By the text, since each system numbers these errors in its own way. */
const OUT_OF_SPACE = /no space left|quota exceeded|not enough space/i;

/** HTCondor's default reason quotes the whole policy, whichever part of it was met. */
const QUOTED_RULE = /expression '.*' evaluated to/;

const limitWords: Record<Limit, { name: string; less: string }> = {
  memory: { name: 'memory', less: 'Make the job smaller' },
  disk: { name: 'disk space', less: 'Make the job write less' },
  time: { name: 'time', less: 'Make its runs shorter' },
};

const CHANGE_THE_RULE = 'Change the rule with “Edit and resubmit”.';

export function exceededLimit({
  holdCode: code,
  holdSubcode: subcode,
  holdReason,
  holdFacts,
}: Hold): Limit | undefined {
  const reason = holdReason ?? '';
  if (holdFacts?.again?.limit) return holdFacts.again.limit;
  if (code === 46 || code === 47 || (code === 3 && subcode === 1002)) return 'time';
  if (code === 13 && OUT_OF_SPACE.test(reason)) return 'disk';
  if (![3, 21, 26, 34].includes(code ?? 0)) return undefined;
  // A hand-written rule may use the exit code as its subcode.
  if (code === 3 && holdFacts?.failed !== undefined) return undefined;
  if (subcode === 102) return 'memory';
  if (subcode === 104) return 'disk';
  const named = (['memory', 'disk'] as const).filter((limit) => reason.toLowerCase().includes(limit));
  if (code === 34) return named[0] ?? 'memory';
  const isOver = (limit: Limit): boolean => (holdFacts?.used[limit] ?? 0) > (holdFacts?.allowed[limit] ?? Infinity);
  if (code !== 3 && !QUOTED_RULE.test(reason)) return named.find(isOver) ?? named[0];
  return named.find(isOver) ?? (holdFacts?.allowed.time ? 'time' : undefined);
}

/** What to do about a limit that no raise gets the job past. */
function cappedAdvice(limit: Limit, cappedBy: NonNullable<HoldFacts['raise']>['cappedBy']): string {
  const { name, less } = limitWords[limit];
  if (cappedBy === 'job') return `One of your rules would stop it however much ${name} it had. ${CHANGE_THE_RULE}`;
  if (cappedBy === 'machines') return `No machine that it can use has more ${name}. ${less}, or allow other machines.`;
  return `This is the pool’s limit, which only its administrator can raise. ${less}, or ask them.`;
}

function limitCause(limit: Limit, { holdFacts }: Hold): Cause {
  const { raise, again, allowed } = holdFacts ?? {};
  const title = `Ran out of ${limitWords[limit].name}`;
  if (!raise || raise.amount) return { title, advice: 'A released job starts again.', remedy: limit, holdsAgain: true };
  const was = allowed?.[limit] ? `It was allowed ${amountInWords(limit, allowed[limit])}. ` : '';
  const pools = raise.cappedBy === 'pool' ? `Reached the pool’s limit on ${limitWords[limit].name}` : title;
  if (again?.resumes) return { title: pools, advice: `${was}It will go on from its restart files.`, remedy: 'release' };
  return { title: pools, advice: was + cappedAdvice(limit, raise.cappedBy), holdsAgain: true };
}

export function stopInWords({ owner, rule }: Stop): string {
  const quoted = rule.length > LONGEST_QUOTE ? rule.split(' ')[0] : rule;
  return owner === 'job'
    ? `Your rule “${quoted}” would stop it again. ${CHANGE_THE_RULE}`
    : `The pool’s rule “${quoted}” would stop it again. Change the job to suit it, or ask the pool’s administrator.`;
}

/** The file that a transfer could not read, by its own name alone. */
function fileIn(reason: string): string | undefined {
  const path = /reading from file (.+?): \(errno/.exec(reason)?.[1];
  return path?.split(/[\\/]/).at(-1) || undefined;
}

function failedProgram({ exitCode, signal }: HoldFacts, advice: string): Cause {
  const exit = exitInWords({ exitCode: exitCode ?? null, signal: signal ?? null });
  const how = exit?.title.replace(/^./, (first) => first.toLowerCase()) ?? 'no exit code';
  const title = how.startsWith('crashed') ? `The program ${how}` : `The program failed: ${how}`;
  return { title, advice: [exit?.advice, advice].filter(Boolean).join(' '), remedy: 'send-files' };
}

function outputCause({ holdSubcode, holdFacts }: Hold, reason: string): Cause {
  if (OUT_OF_SPACE.test(reason)) {
    const advice = 'The results could not be saved. Free some space there, then release: the job runs again.';
    return { title: 'The access point is out of space', advice, remedy: 'release' };
  }
  const missing = holdSubcode === NO_SUCH_FILE ? fileIn(reason) : undefined;
  if (holdFacts?.failed) {
    const consequence = missing ? `It ended before making ${missing}.` : 'Its results could not be sent back.';
    return failedProgram(holdFacts, `${consequence} Correct its inputs or the program first.`);
  }
  const title = 'The results could not be sent back';
  const unwritten = /writing to file (.+?): \(errno (?:2|13|20|21|30)\)|cannot open (.+?) for writing/.exec(reason);
  if (unwritten) {
    const advice = `${unwritten[1] ?? unwritten[2]} can’t be written. Make its folder there first, or correct the submit file and resubmit.`;
    return { title, advice, holdsAgain: true };
  }
  if (!missing) return passing(title, 'The transfer failed.');
  const advice = /[*?]/.test(missing)
    ? `It looked for a file called ${missing}, since HTCondor takes no wildcards in the list of results. ${EDIT_AND_RESUBMIT}`
    : `The program ended without making ${missing}. If that name is wrong, correct the submit file and resubmit.`;
  const remedy = /[*?]/.test(missing) ? undefined : 'send-files';
  return { title: 'A result is missing', advice, remedy, holdsAgain: !remedy };
}

function inputCause({ holdSubcode }: Hold, reason: string): Cause {
  const missing = holdSubcode === NO_SUCH_FILE ? fileIn(reason) : undefined;
  if (missing) {
    return { title: 'An input is missing', advice: `${missing} is not on the access point.`, remedy: 'send-files' };
  }
  const title = 'The inputs could not be sent to the machine';
  if (/\b40[134]\b|not found|forbidden|permission denied|(?:n't|not) (?:open|read) (?:a )?file/i.test(reason)) {
    const advice = `A file or an address is wrong, or may not be read. ${EDIT_AND_RESUBMIT}`;
    return { title, advice, holdsAgain: true };
  }
  return passing(title, 'A file could not be read, or an address did not answer.');
}

function startCause({ holdFacts }: Hold, reason: string): Cause {
  const hints: [RegExp, string][] = [
    [
      /format error|not a valid win32|errno=(?:8|193|216)\b/i,
      'It is not a program for that system, or is a script with no #! line.',
    ],
    [
      /interpreter|no such file|cannot find/i,
      'The program, or the interpreter on its first line, is not on the machine. Windows line ends in a Linux script do this too.',
    ],
    [/permission denied|access is denied/i, 'The machine is not allowed to run it.'],
  ];
  const advice = hints.find(([pattern]) => pattern.test(reason))?.[1] ?? 'Check that it suits the machine’s system.';
  const title = 'The program could not start';
  if (holdFacts?.keepsProgram) return { title, advice: `${advice} ${EDIT_AND_RESUBMIT}`, holdsAgain: true };
  return { title, advice, remedy: 'send-files' };
}

function ruleCause({ holdCode, holdFacts }: Hold, reason: string): Cause {
  if (holdCode === 3 && holdFacts?.failed) {
    return failedProgram(holdFacts, 'Your rule in “If it fails” holds it for you.');
  }
  const isOwn = holdCode === 3 && holdFacts?.again?.owner !== 'pool';
  const title = isOwn ? 'One of your rules held it' : 'A rule of the pool stopped it';
  const met = reason.startsWith(REASON_START) ? `${reason}.` : `It met a rule of ${isOwn ? 'yours' : 'the pool'}.`;
  if (holdFacts?.again === null) return passing(title, met);
  const next = isOwn ? CHANGE_THE_RULE : 'Change the job to suit it, or ask the pool’s administrator.';
  return { title, advice: `${met} A release may only meet it again. ${next}` };
}

function causeByCode(hold: Hold, reason: string): Cause {
  const { holdCode: code } = hold;
  if (code === 3 || code === 26) return ruleCause(hold, reason);
  if (code === 6) return startCause(hold, reason);
  if (code === 12) return outputCause(hold, reason);
  if (code === 13) return inputCause(hold, reason);
  if (code === 21 && /time|\bhours?\b|\bminutes\b|too long/i.test(reason)) {
    const advice = `That is the machine’s limit on time. ${limitWords.time.less}, or choose other machines.`;
    return { title: 'The machine stopped it', advice, holdsAgain: true };
  }
  const plain = plainCauses.get(code ?? 0);
  if (plain) return plain;
  if (reason.includes('$$')) {
    return { title: 'The machine lacks a value for $$()', advice: EDIT_AND_RESUBMIT, holdsAgain: true };
  }
  return passing('HTCondor held it', '');
}

/** Takes away a remedy that is known not to work. */
function asFarAsItWorks(cause: Cause, { again, isRepeat }: Partial<HoldFacts>): Cause {
  const { title, remedy, whenRepeated } = cause;
  // A fault that only a resubmit mends comes first.
  if (again && (remedy === 'send-files' ? again.despiteSuccess : remedy || !cause.holdsAgain)) {
    return { title, advice: stopInWords(again), holdsAgain: true };
  }
  return isRepeat && whenRepeated ? { title, advice: whenRepeated, holdsAgain: true } : cause;
}

/** Why a job is held, in plain words. */
export function causeOf(hold: Hold): Cause {
  const reason = hold.holdReason === 'Reason unspecified' ? '' : (hold.holdReason ?? '');
  const limit = exceededLimit(hold);
  if (limit) return limitCause(limit, hold);
  const cause = asFarAsItWorks(causeByCode(hold, reason), hold.holdFacts ?? {});
  // These codes don't say what happened, and a reason that only quotes the rule says no more than the advice.
  const code = hold.holdCode ?? 0;
  const isVague = code === 21 || !(plainCauses.has(code) || [3, 6, 12, 13].includes(code));
  const isTelling = isVague && reason && !QUOTED_RULE.test(reason);
  return isTelling ? { ...cause, advice: `It says: “${reason}” ${cause.advice}` } : cause;
}
