import type { Severity } from '../../rules.ts';
import { codeInWords, keepsRestartFiles } from '../../policy/cases.ts';
import { ACCESS_VIOLATION, INPUT_FAILED, type Case } from '../../policy/simulate.ts';
import { policyRule, type Policy } from './policy.ts';

const MOST_RUNS = 5;

/** The gravest first. Only a loop that is plainly meant, or that uses no machine's time, is a mere note. */
function casesOf({ codes, ad }: Policy): [Case, string, Severity][] {
  const continues = keepsRestartFiles(ad);
  const isService = /^false$/i.test(ad.text('OnExitRemove') ?? '');
  return [
    [
      { kind: 'exit', code: codes.success },
      `that ends with exit code ${codes.success}`,
      isService ? 'info' : 'warning',
    ],
    [{ kind: 'exit', code: codes.other }, 'that fails every time', 'warning'],
    [{ kind: 'endless' }, 'that always passes its time limit', continues ? 'info' : 'warning'],
    [{ kind: 'held', code: 12 }, 'that never makes one of its output files', 'warning'],
    ...codes.named.map((code): [Case, string, Severity] => [
      { kind: 'exit', code },
      `that always ends with exit code ${codeInWords(code)}`,
      'warning',
    ]),
    [{ kind: 'signal', signal: ACCESS_VIOLATION }, 'that always crashes', 'warning'],
    [{ kind: 'memory' }, 'that keeps running out of memory', 'warning'],
    [{ kind: 'held', code: INPUT_FAILED }, "whose input can't be sent", 'info'],
  ];
}

export const endlessRetries = policyRule({
  id: 'endless-retries',
  severity: 'warning',
  step: 'failure',
  description:
    'Retries with no bound: `on_exit_remove = ExitCode == 0`, `periodic_release = true`. Info for `on_exit_remove = false`, a time limit with restart files, and an input that can’t be sent',
  fix: 'Stop after 5 attempts',
  *check(policy) {
    // A job on a schedule is meant to come back, and so is DAGMan, in the scheduler universe.
    if (policy.runsInScheduler) return;
    if (policy.ad.names().some((name) => /^(cron|deferraltime)/i.test(name))) return;
    const reported = new Set<string | undefined>();
    for (const [played, which, severity] of casesOf(policy)) {
      const { end, decidedBy, runs, stoppedBy } = policy.play(played);
      const at = policy.source(decidedBy);
      if (end !== 'looping' || !at || reported.has(decidedBy)) continue;
      reported.add(decidedBy);
      const label = `Stop after ${MOST_RUNS} attempts`;
      if (decidedBy === 'on_exit_remove') {
        const fixes = policy.rewrite(at, label, (value) => `(${value}) || NumJobCompletions >= ${MOST_RUNS}`);
        yield { at, severity, fixes, message: `A job ${which} goes back to the queue for ever. Limit the attempts.` };
      } else if (decidedBy === 'periodic_vacate') {
        const fixes = policy.rewrite(at, label, (value) => `(${value}) && NumJobStarts < ${MOST_RUNS}`);
        yield {
          at,
          severity,
          fixes,
          message: `A job ${which} is stopped and started afresh for ever. Limit the attempts.`,
        };
      } else if (decidedBy === 'periodic_release') {
        const counter = runs === Infinity || stoppedBy === 'machine' ? 'NumShadowStarts' : 'NumHolds';
        const fixes = policy.rewrite(at, label, (value) => `(${value}) && ${counter} < ${MOST_RUNS}`);
        const cure =
          runs === 0 && policy.mentions(decidedBy, /^numjobstarts$/)
            ? 'NumJobStarts counts only the attempts in which the program starts; NumShadowStarts counts all.'
            : 'Limit the attempts.';
        yield { at, severity, fixes, message: `A job ${which} is held and released for ever. ${cure}` };
      }
    }
  },
});
