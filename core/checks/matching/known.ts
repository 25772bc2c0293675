// What is known of a name or a value: from the user's pool, or else from HTCondor's own lists.
import type { Expr } from '../../classad/ast.ts';
import { literalOf, type AttributeName } from '../../classad/shape.ts';
import type { Bitset } from '../../pool/match/bitset.ts';
import type { Matcher } from '../../pool/match/matcher.ts';
import type { Snapshot } from '../../pool/match/snapshot.ts';
import { tableOf } from '../../pool/match/table.ts';
import { nearMiss, slipsBetween, textsOf } from '../../pool/why-not/near-miss.ts';
import { oncePer } from '../../remember.ts';
import { realPool, type Subject } from '../rule.ts';
import { jobNames, machineNames, madeJobName, type Kind } from './standard-names.ts';
import type { Written } from './written.ts';

const kinds: Record<string, Kind> = { string: 'text', bigint: 'number', number: 'number', boolean: 'flag' };

const kindInPool = oncePer((snapshot: Snapshot, name: string): Kind => {
  const expressions = tableOf(snapshot, 'now').field(name)?.expressions ?? [];
  const found = new Set(expressions.flatMap((expr) => (expr ? [kinds[typeof literalOf(expr)] ?? 'other'] : [])));
  return found.size === 1 ? [...found][0]! : 'other';
});

/** The attribute's texts, by their lower case. */
export const textsInPool = oncePer((snapshot: Snapshot, name: string) =>
  Map.groupBy(textsOf(snapshot, name), (text) => text.toLowerCase()),
);

export const nearestInPool = oncePer((snapshot: Snapshot, name: string, typed: string) =>
  nearMiss(typed, textsOf(snapshot, name)),
);

export function whereUndefined(pool: Matcher, expr: Expr): Bitset {
  return pool.where({ kind: 'call', name: 'isUndefined', key: 'isundefined', args: [expr], from: 0, to: 0 }, 'empty');
}

export function isOfJob({ name, scope }: AttributeName, { job }: Written): boolean {
  return scope !== 'target' && (job.has(name) || jobNames.has(name) || madeJobName.test(name));
}

/** Undefined for a name that nothing is known to have. */
export function kindOf(attribute: AttributeName, written: Written, subject: Subject): Kind | undefined {
  const { name } = attribute;
  if (isOfJob(attribute, written)) return jobNames.get(name)?.kind ?? 'other';
  if (!written.isAboutMachines) return undefined;
  const snapshot = realPool(subject)?.snapshot;
  return machineNames.get(name)?.kind ?? (snapshot?.columns.has(name) ? kindInPool(snapshot, name) : undefined);
}

/** Stricter than why-not's guess, since a site's own names lie close to HTCondor's: Rack and Rank, HasVMD and HasVM. */
export function slipOf(typed: string, names: Iterable<string>): string | undefined {
  const wanted = typed.toLowerCase();
  const { length } = wanted.replace(/^(has|is)_?/, '');
  const allowed = length >= 10 ? 2 : Number(length >= 5);
  let best: { name: string; slips: number } | undefined;
  for (const name of names) {
    const candidate = name.toLowerCase();
    const { slips, isSwap } = slipsBetween(wanted, candidate);
    if (slips > 2 || candidate.replace(/\d/g, '') === wanted.replace(/\d/g, '')) continue;
    if ((isSwap || slips <= allowed) && slips < (best?.slips ?? Infinity)) best = { name, slips };
  }
  return best?.name;
}
