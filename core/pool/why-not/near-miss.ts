import { distance } from 'fastest-levenshtein';
import { textOf } from '../../classad/evaluation/attributes.ts';
import { oncePer } from '../../remember.ts';
import type { Snapshot } from '../match/snapshot.ts';

/** The distinct texts of an attribute over the pool. */
export const textsOf = oncePer(({ columns, slots }: Snapshot, name: string): string[] =>
  columns.has(name) ? [...new Set(slots.flatMap((slot) => textOf(slot, name) ?? []))] : [],
);

/** What was probably meant: the same but for a slip of the finger, or for a host's missing domain. */
export function nearMiss(typed: string, candidates: readonly string[]): string | undefined {
  const wanted = typed.toLowerCase();
  const hasDomain = wanted.includes('.');
  let best: string | undefined;
  let slips = Math.min(2, Math.floor(wanted.length / 2)) + 1;
  for (const candidate of candidates) {
    const dot = hasDomain ? -1 : candidate.indexOf('.');
    if (Math.abs((dot < 0 ? candidate.length : dot) - wanted.length) >= slips) continue;
    const apart = distance(wanted, (dot < 0 ? candidate : candidate.slice(0, dot)).toLowerCase());
    if (apart < slips) [best, slips] = [candidate, apart];
    if (!slips) break;
  }
  return best;
}

const letters = (word: string): string => [...word].sort().join('');

/** How many slips of the finger lie between two words. Two swapped letters are one slip, and a forgivable one. */
export function slipsBetween(one: string, other: string): { slips: number; isSwap: boolean } {
  const apart = Math.abs(one.length - other.length) > 2 ? Infinity : distance(one, other);
  const isSwap = apart === 2 && letters(one) === letters(other);
  return { slips: isSwap ? 1 : apart, isSwap };
}
