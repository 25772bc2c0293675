// The terms of a rank that a slider can stand for.
import type { Expr } from '../classad/ast.ts';
import { machineAttribute } from '../classad/expression-text.ts';
import { numberIn, withoutParentheses } from '../classad/shape.ts';
import type { PoolSummary } from '../match/summary.ts';

/** `usualSpread` serves where the pool is unknown. */
export const sliders = {
  speed: { attribute: 'KFlops', direction: 1, usualSpread: 2_000_000 },
  memory: { attribute: 'Memory', direction: 1, usualSpread: 64_000 },
  cores: { attribute: 'Cpus', direction: 1, usualSpread: 32 },
  disk: { attribute: 'Disk', direction: 1, usualSpread: 500_000_000 },
  load: { attribute: 'LoadAvg', direction: -1, usualSpread: 1 },
} as const;

export type Slider = keyof typeof sliders;
export const sliderNames = Object.keys(sliders) as Slider[];

/** From the pool's worst machine to its best, to three figures. */
export function spreadOf(slider: Slider, pool: PoolSummary | undefined): number {
  const { attribute, usualSpread } = sliders[slider];
  const { least = 0, most = 0 } = pool?.spreads[attribute] ?? {};
  return most - least >= 0.01 ? Number((most - least).toPrecision(3)) : usualSpread;
}

/** A machine that lacks the attribute scores nothing here, where a bare name would void the whole sum. */
export function termText(slider: Slider, points: number, spread: number): string {
  const { attribute, direction } = sliders[slider];
  const measure = direction > 0 ? `(${attribute} ?: 0)` : `(1 - (${attribute} ?: 1))`;
  // A real divisor keeps the fraction.
  return `${Number(points.toPrecision(6))} * ${measure} / ${Number.isInteger(spread) ? spread.toFixed(1) : spread}`;
}

interface Linear {
  attribute: string;
  factor: number;
}

/** One attribute times a number. An added constant is dropped, since it changes no machine's place. */
function linearOf(outer: Expr): Linear | undefined {
  const expr = withoutParentheses(outer);
  const scaled = (inner: Expr, factor: number): Linear | undefined => {
    const linear = linearOf(inner);
    return linear && { ...linear, factor: linear.factor * factor };
  };
  if (expr.kind === 'unary') return expr.operator === '-' ? scaled(expr.operand, -1) : undefined;
  if (expr.kind !== 'binary') {
    const attribute = machineAttribute(expr);
    return attribute ? { attribute, factor: 1 } : undefined;
  }
  const [left, right] = [numberIn(expr.left), numberIn(expr.right)];
  if (right !== undefined) {
    if (expr.operator === '?:') return scaled(expr.left, 1);
    if (expr.operator === '*') return scaled(expr.left, right);
    if (expr.operator === '/' && right) return scaled(expr.left, 1 / right);
  } else if (left !== undefined) {
    if (expr.operator === '*') return scaled(expr.right, left);
    if (expr.operator === '-') return scaled(expr.right, -1);
  }
  return undefined;
}

/** Undefined for any other term, and for one that pulls the other way, such as `-Memory`. */
export function sliderTermOf(expr: Expr, subtracted: boolean): { slider: Slider; factor: number } | undefined {
  const linear = linearOf(expr);
  const slider = sliderNames.find((name) => sliders[name].attribute.toLowerCase() === linear?.attribute);
  if (!linear || !slider) return undefined;
  const factor = linear.factor * sliders[slider].direction * (subtracted ? -1 : 1);
  return factor > 0 && Number.isFinite(factor) ? { slider, factor } : undefined;
}
