// An ad's attributes as plain values.
import type { Ad } from '../classad.ts';
import { amountOf, toNumber } from '../value.ts';
import { evaluateAttribute } from './evaluate.ts';

export function textOf(ad: Ad, name: string): string | undefined {
  const value = evaluateAttribute(name, { my: ad });
  return typeof value === 'string' ? value : undefined;
}

/** True and false count as 1 and 0. */
export function numberOf(ad: Ad, name: string): number | undefined {
  const value = evaluateAttribute(name, { my: ad });
  return typeof value === 'string' ? undefined : toNumber(value);
}

/** Only an integer or a real counts. */
export function amountIn(ad: Ad, name: string): number | undefined {
  return amountOf(evaluateAttribute(name, { my: ad }));
}

export function flagOf(ad: Ad, name: string): boolean {
  return evaluateAttribute(name, { my: ad }) === true;
}
