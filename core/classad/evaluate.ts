import type { Expr } from './ast.ts';
import type { Ad } from './classad.ts';
import { Evaluation, literalValue } from './evaluation.ts';
import { Abandoned } from './limits.ts';
import { ERROR, type Value } from './value.ts';

export interface Context {
  my?: Ad;
  target?: Ad;
  /** Seconds since 1970, for `time()` and its kin. */
  now?: number;
  /** For `random()`. */
  seed?: number;
  /** The HTCondor version to follow; 23 by default. */
  version?: string;
  /** Called when the value may not be the pool's. The reason completes "Perch can't tell, because …". */
  onUnknown?: (reason: string) => void;
  /** Called when HTCondor gives up, as on a circle of references, rather than arrive at `error`. */
  onGiveUp?: () => void;
  /** Called when the value depends on `now`. */
  onClock?: () => void;
  /** Told how much of `classAdLimits.steps` the evaluation took. */
  onSteps?: (steps: number) => void;
}

export function evaluate(expr: Expr, context: Context = {}): Value {
  if (expr.kind === 'literal') return literalValue(expr.value);
  const run = new Evaluation(context);
  try {
    return run.value(expr, run.root);
  } catch (error) {
    // Deep expressions that refer to one another can fill the stack while each is within the limits.
    const ending = error instanceof RangeError ? new Abandoned('it is nested too deeply') : error;
    if (!(ending instanceof Abandoned)) throw error;
    if (ending.reason) context.onUnknown?.(ending.reason);
    else context.onGiveUp?.();
    return ERROR;
  } finally {
    context.onSteps?.(run.stepsTaken);
  }
}

/** The value of an attribute of `context.my`; undefined when it has none. */
export function evaluateAttribute(name: string, context: Context): Value {
  const expr = context.my?.get(name.toLowerCase());
  return expr && evaluate(expr, context);
}
