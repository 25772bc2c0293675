import { asksSame, comparisonsOf, constantComparisonOf } from '../../classad/comparison.ts';
import { conjuncts, disjuncts } from '../../classad/shape.ts';
import { codeInWords, readCase } from '../../policy/cases.ts';
import { policyRule } from './policy.ts';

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
