import { textOf } from '../classad/attributes.ts';
import { printExpression } from '../classad/print.ts';
import { machineRows, machineStandings } from './machine-list-rows.ts';
import type { ListedMachine } from './machine-list.ts';
import type { MatchedJob } from './matcher.ts';
import type { Snapshot } from './snapshot.ts';

export interface SlotAttribute {
  name: string;
  text: string;
}

export interface MachineDetail extends ListedMachine {
  /** Dynamic ones too. */
  slots: { name: string; state: string | undefined }[];
  /** The slot whose attributes these are: the one asked for or, if that has gone, the first. */
  slot: string;
  attributes: SlotAttribute[];
}

const { compare } = new Intl.Collator('en', { numeric: true });

/** Undefined for a machine that is not in the pool. */
export function machineDetail(
  snapshot: Snapshot,
  wanted: { name: string; slot?: string },
  job?: MatchedJob,
): MachineDetail | undefined {
  const index = snapshot.machines.findIndex(({ name }) => name === wanted.name);
  if (index < 0) return undefined;
  const dynamic = snapshot.dynamicSlots.filter(({ machine }) => machine === index);
  const slots = [snapshot.machines[index]!.slots, dynamic].flatMap((kind) =>
    kind.toSorted((a, b) => compare(a.name, b.name)),
  );
  const shown = slots.find(({ name }) => name === wanted.slot) ?? slots[0]!;
  return {
    ...machineRows(snapshot)[index]!,
    standing: job && machineStandings(snapshot, job.matcher)[index],
    slots: slots.map((slot) => ({ name: slot.name, state: textOf(slot, 'state') })),
    slot: shown.name,
    attributes: shown
      .names()
      .sort(compare)
      .map((name) => ({ name, text: printExpression(shown.get(name.toLowerCase())!) })),
  };
}
