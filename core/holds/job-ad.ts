// What a held job's ad says, and the edits that raise one of its limits.
import type { HoldFacts, Limit } from '../api/holds.ts';
import { secondsIn, timeHold } from '../builders/policy/limits.ts';
import { amountIn } from '../classad/attributes.ts';
import type { Ad } from '../classad/classad.ts';
import { evaluateAttribute } from '../classad/evaluate.ts';
import { printExpression } from '../classad/print.ts';
import { disjuncts, withoutParentheses } from '../classad/shape.ts';

/** Attributes, with their new expressions as text. */
export type Edits = Record<string, string>;

const durationByCode: Record<number, string> = { 46: 'AllowedJobDuration', 47: 'AllowedExecuteDuration' };

/** The terms of periodic_hold that limit a run's time. */
function timeTerms(my: Ad): { text: string; seconds: number }[] {
  const policy = my.get('periodichold');
  return (policy ? disjuncts(policy) : []).flatMap((expr) => {
    const text = printExpression(withoutParentheses(expr));
    const seconds = secondsIn({ text, expr });
    return seconds ? [{ text, seconds }] : [];
  });
}

function exceededTime(my: Ad): number | undefined {
  const code = amountIn(my, 'HoldReasonCode') ?? 0;
  if (durationByCode[code]) return amountIn(my, durationByCode[code]);
  const ran = (amountIn(my, 'EnteredCurrentStatus') ?? NaN) - (amountIn(my, 'JobCurrentStartDate') ?? NaN);
  return code === 3 ? timeTerms(my).find(({ seconds }) => ran >= seconds)?.seconds : undefined;
}

/** The ad keeps an earlier run's exit too, so it counts only for the holds that follow one. */
function ownEnding(my: Ad, successCodes: readonly number[]): Partial<HoldFacts> {
  const code = amountIn(my, 'HoldReasonCode');
  const cameAfterExit = code === 12 || code === 33 || (code === 3 && evaluateAttribute('OnExitHold', { my }) === true);
  if (!cameAfterExit) return {};
  if (evaluateAttribute('ExitBySignal', { my }) === true) return { signal: amountIn(my, 'ExitSignal'), failed: true };
  const exitCode = amountIn(my, 'ExitCode');
  const successes = [amountIn(my, 'JobSuccessExitCode') ?? 0, ...successCodes];
  return exitCode === undefined ? {} : { exitCode, failed: !successes.includes(exitCode) };
}

const megabytes = (kilobytes: number | undefined): number | undefined => kilobytes && Math.ceil(kilobytes / 1024);

export function holdFactsIn(my: Ad, successCodes: readonly number[] = []): HoldFacts {
  return {
    ...ownEnding(my, successCodes),
    allowed: {
      memory: amountIn(my, 'MemoryProvisioned') ?? amountIn(my, 'RequestMemory'),
      disk: megabytes(amountIn(my, 'DiskProvisioned') ?? amountIn(my, 'RequestDisk')),
      time: exceededTime(my),
    },
    used: { memory: amountIn(my, 'MemoryUsage'), disk: megabytes(amountIn(my, 'DiskUsage')) },
  };
}

function timeEdits(my: Ad, seconds: number): Edits {
  const edits: Edits = {};
  for (const name of Object.values(durationByCode)) {
    if ((amountIn(my, name) ?? Infinity) < seconds) edits[name] = String(seconds);
  }
  const longer = timeHold({ when: 'time', action: 'hold', seconds });
  for (const term of timeTerms(my).filter((each) => each.seconds < seconds)) {
    const { reason } = timeHold({ when: 'time', action: 'hold', seconds: term.seconds });
    // The reason and the subcode repeat the condition, to tell which rule was met.
    for (const name of ['PeriodicHold', 'PeriodicHoldReason', 'PeriodicHoldSubCode']) {
      const expr = my.get(name.toLowerCase());
      const before = edits[name] ?? (expr && printExpression(expr));
      if (!before?.includes(term.text)) continue;
      edits[name] = before.replaceAll(term.text, longer.condition).replaceAll(reason, longer.reason);
    }
  }
  return edits;
}

/** None where the job has that much already. */
export function raisingEdits(my: Ad, limit: Limit, amount: number): Edits {
  if (limit === 'time') return timeEdits(my, amount);
  const [name, wanted] = limit === 'memory' ? ['RequestMemory', amount] : ['RequestDisk', amount * 1024];
  return (amountIn(my, name) ?? 0) > wanted ? {} : { [name]: String(wanted) };
}
