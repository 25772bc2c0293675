// Limits on time and memory that cannot work as meant.
import { literalOf } from '../../classad/shape.ts';
import { fittedMemoryRule } from '../../forms/failure/failure.ts';
import { megabytesText, readMemoryRule } from '../../forms/failure/limits.ts';
import { largestMemory } from '../../pool/match/verdict.ts';
import { findCommand } from '../../submit/edit.ts';
import { durationInWords, plural } from '../../words.ts';
import type { Rule } from '../rule.ts';
import { policyRule } from './policy.ts';

export const timeLimitUnit = policyRule({
  id: 'time-limit-unit',
  severity: 'warning',
  step: 'failure',
  description: 'Hours where seconds are wanted: `allowed_execute_duration = 4`',
  fix: '`4 * 3600`',
  *check(policy) {
    for (const command of ['allowed_execute_duration', 'allowed_job_duration']) {
      const [at, expr] = [policy.source(command), policy.expr(command)];
      if (!at || !expr || typeof literalOf(expr) !== 'string') continue;
      yield { at, message: `${command} is a number of seconds, such as 4 * 3600. Text sets no limit at all.` };
    }

    const { stoppedBy, ranFor } = policy.play({ kind: 'endless' });
    const at = policy.source(stoppedBy);
    // The limit as written: `> 4` first holds at 5.
    const limit = [ranFor - 1, ranFor].find(
      (each) => each > 0 && new RegExp(String.raw`\b${each}\b`).test(at?.value ?? ''),
    );
    if (!at || !limit) return;
    const written = new RegExp(String.raw`(?<!JobStatus\s*=\??=\s*)\b${limit}\b`, 'i');
    const scaled = (label: string, text: string): ReturnType<typeof policy.rewrite> =>
      policy.rewrite(at, label, (value) => value.replace(written, text));
    if (limit < 60) {
      yield {
        at,
        // A trial job may well be given half a minute.
        severity: limit <= 24 ? 'warning' : 'info',
        message: `Time limits are in seconds, so this stops a job after ${plural(limit, 'second')}. Did you mean hours or minutes?`,
        fixes: [
          ...scaled(`Make it ${plural(limit, 'hour')}`, `${limit} * 3600`),
          ...scaled(`Make it ${plural(limit, 'minute')}`, `${limit} * 60`),
        ],
      };
    } else if (limit >= 3_600_000 && limit % 600_000 === 0) {
      yield {
        at,
        severity: 'info',
        message: `Time limits are in seconds, not milliseconds, so this one is ${durationInWords(limit)}.`,
        fixes: scaled(`Make it ${durationInWords(limit / 1000)}`, String(limit / 1000)),
      };
    }
  },
});

export const wrongClock = policyRule({
  id: 'wrong-clock',
  severity: 'warning',
  step: 'failure',
  description: 'A time limit that counts waiting, or earlier runs',
  fix: 'Time each run',
  *check(policy) {
    for (const command of ['periodic_hold', 'periodic_remove']) {
      const at = policy.source(command);
      if (!at) continue;
      const stopsWaiting =
        policy.play({ kind: 'unmatched' }).stoppedBy === command && !policy.mentions(command, /^jobstatus$/);
      const overrun = policy.play({ kind: 'endless' });
      if (stopsWaiting && policy.mentions(command, /^enteredcurrentstatus$/)) {
        yield {
          at,
          severity: 'info',
          message:
            'EnteredCurrentStatus also times a job that waits for a machine, so this can stop one that never ran.',
          fixes: policy.rewrite(at, 'Time running jobs only', (value) => `JobStatus == 2 && (${value})`),
        };
      } else if (overrun.stoppedBy === command && overrun.repeatedBy && /\bJobStartDate\b/i.test(at.value)) {
        yield {
          at,
          message: 'JobStartDate is the start of the first run, so a job that is released is over this limit at once.',
          fixes: policy.rewrite(
            at,
            'Time each run',
            (value) => `JobStatus == 2 && (${value.replaceAll(/\bJobStartDate\b/gi, 'JobCurrentStartDate')})`,
          ),
        };
      }
    }
  },
});

export const memoryBeyondPool: Rule = {
  id: 'memory-beyond-pool',
  severity: 'warning',
  step: 'failure',
  description: 'An "out of memory" rule that could ask for more than any machine for the job has',
  fix: 'Stop at the largest',
  *check({ doc, matcher }) {
    const largestMb = matcher && readMemoryRule(doc) && largestMemory(matcher);
    const edits = largestMb ? fittedMemoryRule(doc, largestMb) : [];
    if (!largestMb || !edits.length) return;
    const largest = megabytesText(largestMb);
    yield {
      at: findCommand(doc, 'request_memory')!,
      message: `A retry could ask for more than ${largest}, the most that a machine for this job has, and wait for ever.`,
      fixes: [{ label: `Stop at ${largest}`, edits }],
    };
  },
};
