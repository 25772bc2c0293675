import { numberOf } from '../classad/evaluation/attributes.ts';
import { evaluateAttribute } from '../classad/evaluation/evaluate.ts';
import { printValue } from '../classad/print.ts';
import { machineDetail, machinePage, poolOverview } from '../pool/match/machine-list.ts';
import type { MatchedJob } from '../pool/match/matcher.ts';
import { preference } from '../pool/match/preference.ts';
import { whenEmpty } from '../pool/match/slot.ts';
import type { Machine, Snapshot } from '../pool/match/snapshot.ts';
import { platformOf, type MachinePlatform } from '../pool/match/summary.ts';
import { tryRank } from '../pool/match/try-rank.ts';
import { largestMemory } from '../pool/match/verdict.ts';
import { explainQueued } from '../pool/why-not/explain.ts';
import { explainMachine } from '../pool/why-not/refusal.ts';

export interface MachineFacts {
  name: string;
  platform: MachinePlatform | undefined;
  cores: number;
  memoryMb: number;
}

export interface CommonValue {
  value: string | number | bigint | boolean;
  /** As it is written in an expression. */
  text: string;
  machines: number;
}

function factsOf({ name, slots }: Machine): MachineFacts {
  const total = (attribute: string): number =>
    slots.reduce((sum, slot) => sum + (numberOf(whenEmpty(slot), attribute) ?? 0), 0);
  return { name, platform: platformOf(slots[0]!), cores: total('cpus'), memoryMb: total('memory') };
}

/** Machines whose names hold the text. A whole name, with or without its domain, comes first. */
function searchMachines(
  { machines }: Snapshot,
  { text, limit = 50 }: { text: string; limit?: number },
): MachineFacts[] {
  const wanted = text.trim().toLowerCase();
  const closeness = ({ name }: Machine): number =>
    Number(`${name.toLowerCase()}.`.startsWith(`${wanted}.`)) + Number(name.toLowerCase().startsWith(wanted));
  return machines
    .filter(({ name }) => name.toLowerCase().includes(wanted))
    .sort((a, b) => closeness(b) - closeness(a))
    .slice(0, limit)
    .map(factsOf);
}

/** The values of an attribute that hold the text, the commonest first. */
function commonValues(
  { machines }: Snapshot,
  { attribute, text = '', limit = 50 }: { attribute: string; text?: string; limit?: number },
): CommonValue[] {
  const counts = new Map<CommonValue['value'], number>();
  for (const { slots } of machines) {
    for (const value of new Set(slots.map((my) => evaluateAttribute(attribute.toLowerCase(), { my })))) {
      if (value === undefined || typeof value === 'object' || typeof value === 'symbol') continue;
      counts.set(value, (counts.get(value) ?? 0) + 1);
    }
  }
  return [...counts]
    .filter(([value]) => String(value).toLowerCase().includes(text.toLowerCase()))
    .sort(([, a], [, b]) => b - a)
    .slice(0, limit)
    .map(([value, count]) => ({ value, text: printValue(value), machines: count }));
}

/** What the window may ask of the snapshot, which stays in the worker. */
export const poolQueries = {
  machinePage,
  poolOverview,
  machineDetail,
  explainMachine,
  explainQueued,
  preference,
  tryRank,
  searchMachines,
  commonValues,
  largestMemory: (_: Snapshot, __: undefined, job?: MatchedJob) => job && largestMemory(job.matcher),
};
