// How often HTCondor looks at a running job's limits, and how often their inputs are renewed.
import { evaluate } from '../classad/evaluate.ts';
import { parseExpression } from '../classad/parse.ts';
import { toNumber } from '../classad/value.ts';
import type { Submitter } from '../submit/world.ts';

const stock = {
  PERIODIC_EXPR_INTERVAL: 60,
  MAX_PERIODIC_EXPR_INTERVAL: 1200,
  STARTER_UPDATE_INTERVAL: 300,
  SHADOW_QUEUE_UPDATE_INTERVAL: 900,
};

export type Intervals = typeof stock;

export const INTERVAL_SETTINGS = Object.keys(stock);

/** In seconds. A setting may be an expression, such as `5 * 60`. */
export function intervalsOf({ config }: Submitter): Intervals {
  const entries = Object.entries(stock).map(([name, seconds]) => {
    const parsed = parseExpression(config[name] ?? '');
    return [name, (parsed.ok ? toNumber(evaluate(parsed.expr)) : undefined) ?? seconds];
  });
  return Object.fromEntries(entries) as Intervals;
}
