import { evaluate } from '../../classad/evaluation/evaluate.ts';
import { parseExpression } from '../../classad/parse.ts';
import type { Value } from '../../classad/value.ts';
import type { World } from '../world.ts';

/** The value of a ClassAd expression that stands alone, or null where the text is none. */
export function valueOfText(text: string, { now, seed, submitter: { version } }: World): Value | null {
  const parsed = parseExpression(text, { version });
  return parsed.ok ? evaluate(parsed.expr, { now, seed, version }) : null;
}

/** Digits are decimal even after a 0. Anything else is an expression, and a fraction is cut off. */
export function macroInteger(text: string, world: World): bigint | undefined {
  if (/^[+-]?\d{1,18}$/.test(text.trim())) return BigInt(text);
  const value = valueOfText(text, world);
  if (typeof value === 'number') return Number.isFinite(value) ? BigInt(Math.trunc(value)) : undefined;
  return typeof value === 'bigint' || typeof value === 'boolean' ? BigInt(value) : undefined;
}

export function isDecimal(text: string): boolean {
  return /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(text);
}

export function macroReal(text: string, world: World): number | undefined {
  const value = isDecimal(text.trim()) ? Number(text) : valueOfText(text, world);
  return ['number', 'bigint', 'boolean'].includes(typeof value) ? Number(value) : undefined;
}
