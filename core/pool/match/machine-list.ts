// The Pool screen's list: searched, filtered, sorted, and handed out in pages.
import { textOf } from '../../classad/evaluation/attributes.ts';
import { printExpression } from '../../classad/print.ts';
import { oncePer } from '../../remember.ts';
import { bySystem } from '../systems.ts';
import {
  addMachine,
  machineRows,
  machineStandings,
  machineStates,
  memoryBandOf,
  memoryBands,
  noCapacity,
  standings,
  type Capacity,
  type MachineResource,
  type MachineRow,
  type Standing,
} from './machine-rows.ts';
import type { MatchedJob } from './matcher.ts';
import type { Snapshot } from './snapshot.ts';

export interface MachineFilter {
  /** Every word must be in the machine's name, system or state. */
  text?: string;
  standing?: Standing;
  /** A label of the chart of that name. */
  system?: string;
  memory?: string;
}

export interface MachineSort {
  column: 'name' | 'standing' | 'system' | 'state' | MachineResource;
  descending: boolean;
}

export interface ListedMachine extends MachineRow {
  /** Undefined while there is no job to compare with. */
  standing: Standing | undefined;
}

/** Each breakdown obeys every filter but its own, so it shows what choosing another of its parts would give. */
export interface PoolOverview {
  listed: Capacity;
  standings: Record<Standing, number> | undefined;
  bySystem: Capacity[];
  byMemory: Capacity[];
}

class MachineList {
  readonly rows: MachineRow[];
  readonly bands: string[];
  /** Their names, in the order of the Machines form. */
  readonly systems: string[];
  readonly #searchTexts: string[];
  readonly #orders = new Map<string, number[]>();
  #search: { text: string; isFound: boolean[] } | undefined;
  #view: { key: string; standingOf: Standing[] | undefined; machines: number[] } | undefined;

  constructor(snapshot: Snapshot) {
    this.rows = machineRows(snapshot);
    this.bands = this.rows.map(memoryBandOf);
    this.#searchTexts = this.rows.map(({ name, system, state }) => `${name} ${system} ${state}`.toLowerCase());
    const ids = new Map(this.rows.map(({ system, platform }) => [system, platform?.system ?? system]));
    this.systems = [...ids].sort(([, a], [, b]) => bySystem(a, b)).map(([name]) => name);
  }

  search(text: string = ''): boolean[] {
    if (this.#search?.text !== text) {
      const words = text.toLowerCase().match(/\S+/g) ?? [];
      this.#search = { text, isFound: this.#searchTexts.map((all) => words.every((word) => all.includes(word))) };
    }
    return this.#search.isFound;
  }

  /** The last view is kept, so that scrolling costs only its page. */
  view(filter: MachineFilter, sort: MachineSort, standingOf: Standing[] | undefined): number[] {
    const key = JSON.stringify([filter, sort]);
    if (this.#view?.key === key && this.#view.standingOf === standingOf) return this.#view.machines;
    const isFound = this.search(filter.text);
    const machines = this.#order(sort, standingOf).filter(
      (index) =>
        isFound[index] &&
        passes(filter.standing, standingOf?.[index]) &&
        passes(filter.system, this.rows[index]!.system) &&
        passes(filter.memory, this.bands[index]),
    );
    this.#view = { key, standingOf, machines };
    return machines;
  }

  /** Ties stay in order of name, whichever way the column runs. */
  #order({ column, descending }: MachineSort, standingOf: Standing[] | undefined): number[] {
    const key = `${column} ${descending}`;
    const known = this.#orders.get(key);
    if (known) return known;
    const values = Float64Array.from(this.rows, (row, index) => {
      if (column === 'name') return index;
      if (column === 'standing') return standings.indexOf(standingOf?.[index] ?? 'never');
      if (column === 'system') return this.systems.indexOf(row.system);
      if (column === 'state') return machineStates.indexOf(row.state);
      return row[column].free;
    });
    const sign = descending ? -1 : 1;
    const order = this.rows.map((_, index) => index).sort((a, b) => sign * (values[a]! - values[b]!));
    if (column !== 'standing') this.#orders.set(key, order);
    return order;
  }
}

const passes = (wanted: string | undefined, actual: string | undefined): boolean =>
  wanted === undefined || actual === undefined || wanted === actual;

const listOf = oncePer((snapshot: Snapshot) => new MachineList(snapshot));

export function machinePage(
  snapshot: Snapshot,
  { filter, sort, offset, limit }: { filter: MachineFilter; sort: MachineSort; offset: number; limit: number },
  job?: MatchedJob,
): ListedMachine[] {
  const list = listOf(snapshot);
  const standingOf = job && machineStandings(job.matcher);
  return list
    .view(filter, sort, standingOf)
    .slice(offset, offset + limit)
    .map((index) => ({ ...list.rows[index]!, standing: standingOf?.[index] }));
}

export function poolOverview(snapshot: Snapshot, filter: MachineFilter, job?: MatchedJob): PoolOverview {
  const list = listOf(snapshot);
  const standingOf = job && machineStandings(job.matcher);
  const groups = (labels: string[]): Map<string, Capacity> => new Map(labels.map((name) => [name, noCapacity(name)]));
  const present = new Set(list.bands);
  const systems = groups(list.systems);
  const bands = groups(memoryBands.filter((band) => present.has(band)));
  const counts = { free: 0, busy: 0, refuse: 0, never: 0 };
  const listed = noCapacity('Listed');
  const isFound = list.search(filter.text);
  list.rows.forEach((row, index) => {
    if (!isFound[index]) return;
    const standing = standingOf?.[index];
    const hasStanding = passes(filter.standing, standing);
    const hasSystem = passes(filter.system, row.system);
    const hasMemory = passes(filter.memory, list.bands[index]);
    if (standing && hasSystem && hasMemory) counts[standing]++;
    if (hasStanding && hasMemory) addMachine(systems.get(row.system)!, row);
    if (hasStanding && hasSystem) addMachine(bands.get(list.bands[index]!)!, row);
    if (hasStanding && hasSystem && hasMemory) addMachine(listed, row);
  });
  return { listed, standings: job && counts, bySystem: [...systems.values()], byMemory: [...bands.values()] };
}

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
    standing: job && machineStandings(job.matcher)[index],
    slots: slots.map((slot) => ({ name: slot.name, state: textOf(slot, 'state') })),
    slot: shown.name,
    attributes: shown
      .names()
      .sort(compare)
      .map((name) => ({ name, text: printExpression(shown.get(name.toLowerCase())!) })),
  };
}
