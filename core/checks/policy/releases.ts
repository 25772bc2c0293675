import type { Expr } from '../../classad/ast.ts';
import { requiredValue } from '../../classad/comparison.ts';
import { disjuncts, literalOf } from '../../classad/shape.ts';
import { periodicDecision } from '../../policy/decide.ts';
import { SimulatedJob } from '../../policy/simulated-job.ts';
import { setCommands } from '../../submit/edit.ts';
import { plural } from '../../words.ts';
import { policyRule, type Policy } from './policy.ts';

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
