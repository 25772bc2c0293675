import { asksSame, comparisonsOf, constantComparisonOf } from '../../classad/comparison.ts';
import { conjuncts, disjuncts } from '../../classad/shape.ts';
import { codeInWords, readCase } from '../../policy/cases.ts';
import { ACCESS_VIOLATION, INPUT_FAILED, type Playthrough } from '../../policy/simulate.ts';
import { setCommand } from '../../submit/edit.ts';
import type { Rule } from '../rule.ts';
import { ANY_FAILURE, hasPolicy, leavesAtOnce, policyRule } from './policy.ts';

const MISSING_DLL = -1073741515;

export const missesCrashes = policyRule({
  id: 'misses-crashes',
  severity: 'warning',
  step: 'failure',
  description: 'A test that misses crashes: `on_exit_hold = ExitCode != 0`, `ExitCode > 0`. Info but on Windows',
  fix: 'Test `ExitBySignal`, and negative codes',
  *check(policy) {
    const failure = policy.exit(policy.codes.other);
    const command = failure.stoppedBy;
    const at = policy.source(command);
    if (!at || leavesAtOnce(failure) || !leavesAtOnce(policy.exit(policy.codes.success))) return;
    if (command !== 'on_exit_hold' && command !== 'on_exit_remove') return;
    const isWindows = /"WIN(DOWS|NT)/i.test(policy.ad.text('Requirements') ?? '');
    const mend = (label: string, failed: string, sound: string): ReturnType<typeof policy.rewrite> =>
      policy.rewrite(at, label, (value) =>
        command === 'on_exit_hold' ? `${failed} || (${value})` : `${sound} && (${value})`,
      );

    const crash = policy.play({ kind: 'signal', signal: ACCESS_VIOLATION });
    if (leavesAtOnce(crash) && !policy.mentions(command, /^exit(by)?signal$/)) {
      const what = isWindows ? 'crashes, as with an access violation,' : 'crashes or is killed';
      yield {
        at,
        severity: isWindows ? 'warning' : 'info',
        message: `A program that ${what} has no ExitCode, so this lets it leave the queue as if it had succeeded. Test ExitBySignal too.`,
        fixes: mend('Treat a crash as a failure', 'ExitBySignal', '!ExitBySignal'),
      };
    }
    if (isWindows && /ExitCode\s*(>=?|<=?)/i.test(at.value) && leavesAtOnce(policy.exit(MISSING_DLL))) {
      yield {
        at,
        message: `Windows exit codes can be negative: a missing DLL gives ${MISSING_DLL}, which this takes for success.`,
        fixes: mend('Treat a negative code as a failure', '(ExitCode < 0) =?= true', '(ExitCode < 0) =!= true'),
      };
    }
  },
});

/** Only where nothing else would show a failure: no policy, no e-mail, and none of the program's messages kept. */
export const failureUnseen: Rule = {
  id: 'failure-unseen',
  severity: 'info',
  step: 'failure',
  description: 'A log, but no policy, e-mail, `output` or `error`',
  fix: 'Hold jobs that fail',
  *check({ doc, first }) {
    if (!first || hasPolicy(first.jobAd.ad) || !first.job.value('executable') || !first.job.value('log')) return;
    const { job } = first;
    const isTold = /^(error|complete|always)$/i.test(job.value('notification') ?? '');
    if (isTold || ['output', 'error', 'out', 'err', 'noop_job'].some((command) => job.value(command))) return;
    yield {
      at: job.queue,
      message:
        'A job that fails will leave the queue just as one that succeeds, and its messages are not kept. Keep failed jobs on hold?',
      fixes: [{ label: 'Hold jobs that fail', edits: setCommand(doc, 'on_exit_hold', ANY_FAILURE) }],
    };
  },
};

export const stopsGoodJobs = policyRule({
  id: 'stops-good-jobs',
  severity: 'warning',
  step: 'failure',
  description: 'A policy that acts on success: `on_exit_hold = ExitCode == 0`',
  fix: 'Remove it',
  *check(policy) {
    const { success, named, other } = policy.codes;
    const { end, stoppedBy, runs } = policy.exit(success);
    const at = policy.source(stoppedBy);
    if (!at || (end !== 'held' && end !== 'removed') || stoppedBy === 'on_exit_remove') return;
    // It may ask for a least running time, or take another code for success.
    const lengths = [1, 3600, 86400, 7 * 86400];
    if (lengths.some((seconds) => policy.play({ kind: 'exit', code: success, seconds }).end === 'completed')) return;
    if (!leavesAtOnce(policy.exit(other)) && named.some((code) => leavesAtOnce(policy.exit(code)))) return;
    const unknown = policy.unknownIn(stoppedBy!);
    const cause = unknown ? `, unless something sets ${unknown}` : '';
    const isMeant = stoppedBy === 'on_exit_hold' && /^true$/i.test(at.value);
    const which = runs === 0 ? 'Every job is' : `Even a job that succeeds (exit code ${success}) is`;
    yield {
      at,
      severity: isMeant || unknown ? 'info' : 'warning',
      message: `${which} ${end === 'held' ? 'put on hold' : 'removed'} by this${runs === 0 ? ' before it starts' : ''}${cause}. The condition should be true only when something is wrong.`,
      fixes: policy.rewrite(at, `Remove ${at.name}`, () => undefined),
    };
  },
});

const WEEK = '7 * 24 * 3600';

export const removesHeldJobs = policyRule({
  id: 'removes-held-jobs',
  severity: 'warning',
  step: 'failure',
  description: '`periodic_remove = JobStatus == 5`, which hides why a job was held',
  fix: 'Remove them after a week',
  *check(policy) {
    const at = policy.source('periodic_remove');
    // One that looks at a clock, a count or the reason has been thought about.
    if (!at || policy.mentions('periodic_remove', /^(?!jobstatus$|periodicremove$)/)) return;
    if (/\btime\s*\(/i.test(policy.text('periodic_remove') ?? '')) return;
    const isRemoved = ({ decidedBy }: Playthrough): boolean => decidedBy === 'periodic_remove';
    if (!isRemoved(policy.play({ kind: 'held', code: INPUT_FAILED }))) return;
    if (isRemoved(policy.play({ kind: 'unmatched' })) || isRemoved(policy.play({ kind: 'endless' }))) return;
    yield {
      at,
      message:
        'A job that is put on hold is removed at once, before you can see why or release it. Keep held jobs for a while?',
      fixes: policy.rewrite(
        at,
        'Remove them after a week',
        (value) => `(${value}) && time() - EnteredCurrentStatus > ${WEEK}`,
      ),
    };
  },
});

const commands = [
  'on_exit_hold',
  'on_exit_remove',
  'retry_until',
  'periodic_hold',
  'periodic_release',
  'periodic_remove',
];

/** How HTCondor needs a test of this Windows code to be written, if not as it is. */
function windowsTest(operator: string, digits: string): [text: string, why: string] | undefined {
  const played = readCase(digits);
  const same = operator.includes('!') ? '=!=' : '=?=';
  if (played?.kind === 'signal') {
    const why = `Windows reports ${codeInWords(played.signal)} as a crash, which has an ExitSignal and no ExitCode`;
    return [`ExitSignal ${same} ${played.signal}`, why];
  }
  if (played?.kind !== 'exit' || played.code === Number(digits)) return undefined;
  return [`ExitCode ${operator} ${played.code}`, `Exit codes are signed, so HTCondor has ${digits} as ${played.code}`];
}

export const impossibleExit = policyRule({
  id: 'impossible-exit',
  severity: 'warning',
  step: 'failure',
  description:
    'An ending that no job has: `ExitCode == 3221225477`, `ExitStatus != 0`, `ExitBySignal && ExitCode != 0`',
  fix: '`ExitSignal`, `ExitCode`, `||`',
  *check(policy) {
    for (const command of commands) {
      const at = policy.source(command);
      if (!at) continue;
      for (const [written, operator, digits] of at.value.matchAll(/\bExitCode\s*([=!]=|=[?!]=)\s*(-?\d{10})\b/gi)) {
        const [text, why] = windowsTest(operator!, digits!) ?? [];
        // Beside the right test, a wrong one does no harm.
        if (!text || at.value.split(digits!).length > 2) continue;
        if (Number(digits) > 0 && at.value.includes(String(Number(digits) | 0))) continue;
        const fixes = policy.rewrite(at, `Test ${text}`, (value) => value.replace(written, text));
        yield { at, fixes, message: `${why}. No job ends with this ExitCode.` };
      }

      if (/\bExitStatus\b/i.test(at.value) && !policy.runsInScheduler && !policy.mentions(command, /^exitcode$/)) {
        yield {
          at,
          message: "ExitStatus stays 0 however the job ends. The program's exit code is in ExitCode.",
          fixes: policy.rewrite(at, 'Use ExitCode', (value) => value.replaceAll(/\bExitStatus\b/gi, 'ExitCode')),
        };
      }

      const expr = policy.expr(command);
      const needsBoth = disjuncts(expr).some((part) => {
        const needsSignal = conjuncts(part)
          .map(constantComparisonOf)
          .some((each) => each?.attribute.name === 'exitbysignal' && asksSame(each) && each.value === true);
        const tests = conjuncts(part).flatMap(comparisonsOf);
        return (
          needsSignal && tests.some(({ attribute, operator }) => attribute.name === 'exitcode' && operator.length < 3)
        );
      });
      if (needsBoth) {
        const joint = /(\bExitBySignal\b[^&|]*)&&(?=[\s(]*ExitCode\b)|(\bExitCode\b[^&|]*)&&(?=[\s(]*ExitBySignal\b)/i;
        yield {
          at,
          message: 'A job ends by a signal or with an ExitCode, never both, so this is never true.',
          fixes: joint.test(at.value)
            ? policy.rewrite(at, 'Join them with ||', (value) => value.replace(joint, '$1$2||'))
            : [],
        };
      }
    }
  },
});
