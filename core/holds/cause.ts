import type { HoldFacts, Limit } from '../api/holds.ts';
import type { Job } from '../api/submissions.ts';
import { REASON_START } from '../builders/policy/terms.ts';
import { exitInWords } from '../log/exit-words.ts';
import { ASK_ADMINISTRATOR, EDIT_AND_RESUBMIT, plainCauses, type Cause } from './plain-causes.ts';

export type Hold = Pick<Job, 'holdCode' | 'holdSubcode' | 'holdReason' | 'holdFacts'>;

const NO_SUCH_FILE = 2;

/** By the text, since each system numbers these errors in its own way. */
const OUT_OF_SPACE = /no space left|quota exceeded|not enough space/i;

const overLimit: Record<Limit, Cause> = {
  memory: { title: 'Ran out of memory', advice: 'A released job starts again.', remedy: 'memory' },
  disk: { title: 'Ran out of disk space', advice: 'A released job starts again.', remedy: 'disk' },
  time: { title: 'Ran out of time', advice: 'A released job starts again.', remedy: 'time' },
};

function exceededLimit({ holdCode: code, holdSubcode: subcode, holdReason, holdFacts }: Hold): Limit | undefined {
  const reason = holdReason ?? '';
  if (code === 46 || code === 47 || (code === 3 && subcode === 1002)) return 'time';
  if (![3, 21, 26, 34].includes(code ?? 0)) return undefined;
  // A hand-written rule may use the exit code as its subcode.
  if (code === 3 && holdFacts?.failed !== undefined) return undefined;
  if (subcode === 102) return 'memory';
  if (subcode === 104) return 'disk';
  const named = (['memory', 'disk'] as const).filter((limit) => reason.toLowerCase().includes(limit));
  if (code === 34) return named[0] ?? 'memory';
  // HTCondor's default reason quotes the whole policy, whichever part of it was met.
  const isQuotedPolicy = /expression '.*' evaluated to/.test(reason);
  const isOver = (limit: Limit): boolean => (holdFacts?.used[limit] ?? 0) > (holdFacts?.allowed[limit] ?? Infinity);
  if (code !== 3 && !isQuotedPolicy) return named.find(isOver) ?? named[0];
  return named.find(isOver) ?? (holdFacts?.allowed.time ? 'time' : undefined);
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
  if (!missing) {
    const advice = `Release it to run it again. ${ASK_ADMINISTRATOR}`;
    return { title: 'The results could not be sent back', advice, remedy: 'release' };
  }
  const advice = /[*?]/.test(missing)
    ? `It looked for a file called ${missing}, since HTCondor takes no wildcards in the list of results. ${EDIT_AND_RESUBMIT}`
    : `The program ended without making ${missing}. If that name is wrong, correct the submit file and resubmit.`;
  return { title: 'A result is missing', advice, remedy: /[*?]/.test(missing) ? undefined : 'send-files' };
}

function inputCause({ holdSubcode }: Hold, reason: string): Cause {
  if (OUT_OF_SPACE.test(reason)) return { ...overLimit.disk, advice: 'The inputs did not fit on the machine.' };
  const missing = holdSubcode === NO_SUCH_FILE ? fileIn(reason) : undefined;
  if (missing) {
    return { title: 'An input is missing', advice: `${missing} is not on the access point.`, remedy: 'send-files' };
  }
  const advice = 'A file could not be read, or an address did not answer. Check the details, then release.';
  return { title: 'The inputs could not be sent to the machine', advice, remedy: 'release' };
}

function startCause(reason: string): Cause {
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
  return { title: 'The program could not start', advice, remedy: 'send-files' };
}

function ruleCause({ holdFacts }: Hold, reason: string): Cause {
  if (holdFacts?.failed) return failedProgram(holdFacts, 'Your rule in “If it fails” holds it for you.');
  const advice = reason.startsWith(REASON_START) ? `${reason}.` : 'It met periodic_hold or on_exit_hold.';
  return { title: 'One of your rules held it', advice, remedy: 'release' };
}

/** Why a job is held, in plain words. */
export function causeOf(hold: Hold): Cause {
  const reason = hold.holdReason ?? '';
  const limit = exceededLimit(hold);
  if (limit) return overLimit[limit];
  if (hold.holdCode === 3) return ruleCause(hold, reason);
  if (hold.holdCode === 6) return startCause(reason);
  if (hold.holdCode === 12) return outputCause(hold, reason);
  if (hold.holdCode === 13) return inputCause(hold, reason);
  const plain = plainCauses.get(hold.holdCode ?? 0);
  // The code doesn't say which of a site's rules it was.
  if (plain) return hold.holdCode === 21 || hold.holdCode === 26 ? withReason(plain, reason) : plain;
  if (reason.includes('$$')) {
    return { title: 'The machine lacks a value for $$()', advice: `${reason} ${EDIT_AND_RESUBMIT}` };
  }
  return withReason({ title: 'HTCondor held it', advice: ASK_ADMINISTRATOR, remedy: 'release' }, reason);
}

function withReason(cause: Cause, reason: string): Cause {
  return reason ? { ...cause, advice: `It says: “${reason}” ${cause.advice}` } : cause;
}
