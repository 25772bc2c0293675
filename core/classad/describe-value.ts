import { type Context, evaluate } from './evaluate.ts';
import { parseExpression } from './parse.ts';
import { printValue } from './print.ts';
import { typeOf, type ValueType } from './value.ts';

export interface DescribedValue {
  type: ValueType;
  /** A string's own text; anything else as HTCondor prints it. */
  value: string;
}

/** Evaluates one expression written as in a submit file or for `condor_status -af`. One that does not parse is an error. */
export function evaluateLine(text: string, context: Context = {}): DescribedValue {
  const parsed = parseExpression(text.trim(), { version: context.version });
  if (!parsed.ok) return { type: 'error', value: 'error' };
  const value = evaluate(parsed.expr, context);
  return { type: typeOf(value), value: typeof value === 'string' ? value.toWellFormed() : printValue(value) };
}
