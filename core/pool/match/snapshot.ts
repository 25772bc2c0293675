import type { Ad } from '../../classad/classad.ts';
import { flagOf, textOf } from '../../classad/evaluation/attributes.ts';
import { AdReader } from '../../classad/read-ads.ts';
import { PerchError } from '../../errors.ts';
import { ColumnBuilder, detached, Slot, type Column } from './slot.ts';

export interface Machine {
  name: string;
  /** Never empty. Dynamic slots are left out: they are pieces of a partitionable one. */
  slots: Slot[];
}

/** A pool at one moment. */
export interface Snapshot {
  /** By lower-case attribute name. */
  columns: ReadonlyMap<string, Column>;
  /** In order of name. */
  machines: Machine[];
  /** The slots of each machine in turn. */
  slots: Slot[];
  /** The pieces of partitionable slots that jobs hold. */
  dynamicSlots: Slot[];
  /** The built-in pool, whose machines are made up. */
  isSample?: boolean;
}

const isDynamic = (slot: Ad): boolean => flagOf(slot, 'dynamicslot') || textOf(slot, 'slottype') === 'Dynamic';

/** A saved file may hold other kinds of ad: jobs, or the daemons that `condor_status -any` lists. */
function isSlot(ad: Ad): boolean {
  const type = textOf(ad, 'mytype')?.toLowerCase();
  return type ? type === 'machine' || type === 'slot' : Boolean(ad.get('machine') ?? ad.get('opsys') ?? ad.get('cpus'));
}

const machineName = (slot: Slot): string => textOf(slot, 'machine') ?? slot.name.replace(/^.*@/, '');

function groupByMachine(slots: Slot[]): Machine[] {
  const machines = new Map<string, Machine>();
  for (const slot of slots) {
    const name = machineName(slot);
    const known = machines.get(name.toLowerCase());
    if (known) known.slots.push(slot);
    else machines.set(name.toLowerCase(), { name, slots: [slot] });
  }
  const { compare } = new Intl.Collator('en', { numeric: true });
  return [...machines.values()].sort((a, b) => compare(a.name, b.name));
}

function arrange(columns: Snapshot['columns'], rows: Slot[]): Snapshot {
  const { whole = [], dynamic = [] } = Object.groupBy(rows, (slot) => (isDynamic(slot) ? 'dynamic' : 'whole'));
  const machines = groupByMachine(whole);
  const slots: Slot[] = [];
  machines.forEach((machine, place) => {
    for (const slot of machine.slots) {
      slot.machine = place;
      slot.index = slots.push(slot) - 1;
    }
  });
  if (dynamic.length) {
    const places = new Map(machines.map(({ name }, place) => [name.toLowerCase(), place]));
    for (const slot of dynamic) slot.machine = places.get(machineName(slot).toLowerCase()) ?? -1;
  }
  return { columns, machines, slots, dynamicSlots: dynamic };
}

/** Reads what condor_status prints with -long or -json. */
export async function readSnapshot(chunks: AsyncIterable<string> | Iterable<string>): Promise<Snapshot> {
  const builders = new Map<string, ColumnBuilder>();
  const bySpelling = new Map<string, ColumnBuilder>();
  const builderFor = (spelling: string): ColumnBuilder => {
    const name = detached(spelling);
    const builder = builders.get(name.toLowerCase()) ?? new ColumnBuilder(name);
    builders.set(name.toLowerCase(), builder);
    bySpelling.set(spelling, builder);
    return builder;
  };
  let rows = 0;
  // Ads list their names in one order, so the name at this place in the last ad saves most lookups.
  const lastAd: { name: string; builder: ColumnBuilder }[] = [];
  let place = 0;
  const reader = new AdReader({
    attribute(name, text) {
      if (lastAd[place]?.name !== name) lastAd[place] = { name, builder: bySpelling.get(name) ?? builderFor(name) };
      lastAd[place++]!.builder.set(rows, text);
    },
    endAd() {
      rows++;
      place = 0;
    },
  });
  for await (const chunk of chunks) reader.push(chunk);
  reader.end();
  const columns = new Map(Array.from(builders, ([key, builder]) => [key, builder.finish()]));
  return arrange(columns, Array.from({ length: rows }, (_, row) => new Slot(columns, row)).filter(isSlot));
}

export function noMachinesIn(file: string): PerchError {
  const advice = 'Save the output of "condor_status -long" or "condor_status -json", and open that.';
  return new PerchError('no-machines', `${file} lists no machines. ${advice}`);
}
