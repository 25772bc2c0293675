// Turns the machines that a rank likes best into a condition that they meet however full they are.
import { parseExpression } from '../classad/parse.ts';
import { references } from '../classad/references.ts';
import { stringText } from '../submit/literal.ts';
import type { Matcher } from './matcher.ts';
import type { Slot } from './slot.ts';

export interface Liked {
  slot: Slot;
  /** From 0 for the worst slot that fits to 1 for the best. */
  score: number;
}

/** The least score that counts as being among the best. */
export const AMONG_THE_BEST = 0.9;
const MOST_NAMED = 12;

/** For an attribute in a rank, those that stay put as a partitionable slot fills, the closest first. */
const steadyAttributes: [inRank: RegExp, steady: string[]][] = [
  [/^(total(slot)?)?memory$/, ['TotalSlotMemory', 'TotalMemory']],
  [/^(total(slot)?)?cpus$/, ['TotalSlotCpus', 'TotalCpus']],
  [/^(total(slot)?)?gpus$/, ['TotalSlotGPUs', 'TotalGPUs']],
  [/^(total(slot)?)?disk$/, ['TotalSlotDisk', 'TotalDisk']],
  [/^kflops$/, ['KFlops']],
  [/^mips$/, ['Mips']],
];

interface Bound {
  text: string;
  admits: (liked: Liked) => boolean;
}

/** Benchmarks and disks drift, so the bound is the roundest number between the best and the next below them. */
function boundOn(attribute: string, matcher: Matcher, best: Liked[], rest: Liked[]): Bound | undefined {
  const parsed = parseExpression(`TARGET.${attribute}`);
  if (!parsed.ok) return undefined;
  const values = matcher.numbers(parsed.expr, 'job', 'empty');
  const valueOf = ({ slot }: Liked): number => values[slot.index]!;
  const least = best.map(valueOf).reduce((a, b) => Math.min(a, b));
  const next = rest.map(valueOf).reduce((most, value) => (value < least ? Math.max(most, value) : most), -1);
  if (next < 0) return undefined;
  const lowest = Math.max(next, least * 0.9);
  const unit = /Memory|Disk/.test(attribute) ? 1024 ** (attribute.endsWith('Disk') ? 2 : 1) : 1;
  const steps = [1e6, 1e5, 1e4, 1e3, 100, 10, 1].map((step) => step * unit);
  const bound =
    steps.map((step) => Math.floor(least / step) * step).find((round) => round > lowest) ?? Math.floor(least);
  return { text: `TARGET.${attribute} >= ${bound}`, admits: (liked) => valueOf(liked) >= bound };
}

/** Bounds where they pick out the best, and otherwise names. Undefined when all that fit are among the best. */
export function wishFor(matcher: Matcher, fitting: readonly Liked[]): string | undefined {
  const { best = [], rest = [] } = Object.groupBy(fitting, ({ score }) => (score >= AMONG_THE_BEST ? 'best' : 'rest'));
  if (!best.length || !rest.length) return undefined;
  const { snapshot, job } = matcher;
  const rank = job.get('rank');
  const ranked = rank ? references(rank).map(({ name }) => name) : [];
  let bounds = steadyAttributes
    .filter(([inRank]) => ranked.some((name) => inRank.test(name)))
    .flatMap(([, steady]) => steady.find((name) => snapshot.columns.has(name.toLowerCase())) ?? [])
    .flatMap((attribute) => boundOn(attribute, matcher, best, rest) ?? []);
  const strays = (tried: Bound[]): number => rest.filter((liked) => tried.every(({ admits }) => admits(liked))).length;
  const fewest = strays(bounds);
  for (const bound of bounds) {
    const others = bounds.filter((other) => other !== bound);
    if (strays(others) === fewest) bounds = others;
  }

  const machines = [...new Set(best.sort((a, b) => b.score - a.score).map(({ slot }) => slot.machine))];
  const isCloseEnough = fewest === 0 || (machines.length > MOST_NAMED && fewest < best.length);
  if (bounds.length && isCloseEnough) return bounds.map(({ text }) => text).join(' && ');
  return machines
    .slice(0, MOST_NAMED)
    .map((machine) => `TARGET.Machine == ${stringText(snapshot.machines[machine]!.name)}`)
    .join(' || ');
}
