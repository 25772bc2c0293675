import type { Expr } from '../../classad/ast.ts';
import { requiredValue } from '../../classad/comparison.ts';
import { disjuncts, literalOf } from '../../classad/shape.ts';
import { codeInWords, keepsRestartFiles } from '../../policy/cases.ts';
import { periodicDecision } from '../../policy/decide.ts';
import { ACCESS_VIOLATION, INPUT_FAILED, type Case } from '../../policy/simulate.ts';
import { SimulatedJob } from '../../policy/simulated-job.ts';
import type { Severity } from '../../rules.ts';
import { setCommands } from '../../submit/edit.ts';
import { plural } from '../../words.ts';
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

export const releaseRepeatsFailure = policyRule({
  id: 'release-repeats-failure',
  severity: 'warning',
  step: 'failure',
  description: 'Failures are held, and every hold is released. Info if it pauses',
  fix: 'Release chosen holds, or `max_retries`',
  *check(policy) {
    const at = policy.source('periodic_release');
    const { end, runs, stoppedBy, repeatedBy, waits } = policy.exit(policy.codes.other);
    if (!at || end === 'looping' || stoppedBy !== 'on_exit_hold' || repeatedBy !== 'periodic_release') return;
    if (policy.mentions('periodic_release', /^(holdreason|numholdsbyreason|exit)/)) return;
    const fixes = policy.rewrite(
      at,
      'Release only after a failed file transfer',
      (value) => `(HoldReasonCode == 12 || HoldReasonCode == 13) && (${value})`,
    );
    if (fixes.length > 0 && !policy.text('on_exit_remove')) {
      const onLastRun = `(${policy.source('on_exit_hold')!.value}) && NumJobCompletions > JobMaxRetries`;
      const values = { periodic_release: undefined, max_retries: String(runs - 1), on_exit_hold: onLastRun };
      fixes.push({ label: 'Retry with max_retries, then hold', edits: setCommands(policy.doc, values) });
    }
    const message = `Every held job is released, whatever the reason, so a failing job runs ${plural(runs, 'time')} and each run replaces the output that explains the failure. Release only the holds that can pass, or use max_retries.`;
    // A pause shows that this is meant as a spaced retry.
    yield { at, message, fixes, severity: waits[0] ? 'info' : 'warning' };
  },
});

function whyNothingToRelease(policy: Policy, release: Expr): string | undefined {
  const code = requiredValue(release, 'holdreasoncode');
  const subcode = requiredValue(release, 'holdreasonsubcode');
  const holds = ['on_exit_hold', 'periodic_hold'].filter(
    (command) => policy.expr(command) && literalOf(policy.expr(command)!) !== false,
  );
  if (code === 1n)
    return 'HTCondor never releases a job that you held yourself (HoldReasonCode 1). Use condor_release for those.';
  if (holds.length === 0 && (code === 3n || (code === undefined && requiredValue(release, 'exitcode') !== undefined))) {
    return 'This releases jobs that the file put on hold, but the file holds none: a job that ends leaves the queue. Add on_exit_hold.';
  }
  if (code !== 3n || typeof subcode !== 'bigint') return undefined;
  const given = holds.map((command) => policy.expr(`${command}_subcode`)).map((expr) => (expr ? literalOf(expr) : 0n));
  if (given.some((each) => each === undefined || each === subcode)) return undefined;
  return `No hold in this file has the subcode ${subcode}, so nothing is released. Set ${holds[0]}_subcode = ${subcode}.`;
}

export const nothingToRelease = policyRule({
  id: 'nothing-to-release',
  severity: 'warning',
  step: 'failure',
  description: 'A release of a subcode that no hold gives',
  fix: 'Remove it',
  *check(policy) {
    const at = policy.source('periodic_release');
    const release = policy.expr('periodic_release');
    const message = release && whyNothingToRelease(policy, release);
    if (at && message) yield { at, message, fixes: policy.rewrite(at, 'Remove periodic_release', () => undefined) };
  },
});

export const holdsCountedTwice = policyRule({
  id: 'holds-counted-twice',
  severity: 'info',
  step: 'failure',
  description: '`NumHolds`, which counts the holds of a running job twice',
  fix: '`NumShadowStarts`',
  *check(policy) {
    const at = policy.source('periodic_release');
    if (!at || !/\bNumHolds\b/i.test(at.value)) return;
    const outcomes = [policy.play({ kind: 'endless' }), policy.play({ kind: 'memory' })];
    if (!outcomes.some(({ stoppedBy = '', runs }) => runs > 0 && /^(periodic_hold|allowed_)/.test(stoppedBy))) return;
    yield {
      at,
      message:
        'NumHolds rises by two or three each time a running job is held, so it gets fewer attempts than this suggests. Count with NumShadowStarts.',
      fixes: policy.rewrite(at, 'Count attempts', (value) => value.replaceAll(/\bNumHolds\b/gi, 'NumShadowStarts')),
    };
  },
});

const SUBMITTED_ON_HOLD = 15;

function isReleasedFromStart({ ad }: Policy): boolean {
  const job = new SimulatedJob(ad, Number(ad.text('QDate') ?? 0), undefined);
  return job.number('HoldReasonCode') === SUBMITTED_ON_HOLD && periodicDecision(job, [])?.action === 'release';
}

export const releasesSubmitHold = policyRule({
  id: 'releases-submit-hold',
  severity: 'warning',
  step: 'failure',
  description: 'A `periodic_release` that undoes `hold = true`',
  fix: 'Leave that hold alone',
  *check(policy) {
    const at = policy.source('periodic_release');
    if (!at || !isReleasedFromStart(policy) || policy.mentions('periodic_release', /^qdate$/)) return;
    yield {
      at,
      message: 'This also releases a job that was submitted on hold, so hold = true lasts only about a minute.',
      fixes: policy.rewrite(
        at,
        'Leave that hold alone',
        (value) => `HoldReasonCode != ${SUBMITTED_ON_HOLD} && (${value})`,
      ),
    };
  },
});

export const sameMemoryAgain = policyRule({
  id: 'same-memory-again',
  severity: 'warning',
  step: 'failure',
  description: 'A job held for memory that is released with the same request',
  fix: 'Ask for twice as much',
  *check(policy) {
    const [at, release] = [policy.source('periodic_release'), policy.expr('periodic_release')];
    if (!at || !release || !disjuncts(release).some((part) => requiredValue(part, 'holdreasoncode') === 34n)) return;
    const { runs, memoryMb } = policy.play({ kind: 'memory' });
    if (
      runs < 2 ||
      new Set(memoryMb).size > 1 ||
      typeof literalOf(policy.expr('request_memory') ?? release) !== 'bigint'
    )
      return;
    const request = policy.source('request_memory');
    const doubled = `ifThenElse(LastHoldReasonCode =?= 34, 2 * MemoryProvisioned, ${memoryMb[0]})`;
    yield {
      at,
      message:
        'A job that was held for its memory (code 34) is released with the same request_memory, so it will run out again.',
      fixes: request ? policy.rewrite(request, 'Ask for twice as much each time', () => doubled) : [],
    };
  },
});
