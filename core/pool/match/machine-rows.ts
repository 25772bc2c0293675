// What the Pool screen shows of each machine. It is worked out once for a snapshot, and once for a job.
import { numberOf, textOf } from '../../classad/evaluation/attributes.ts';
import { oncePer } from '../../remember.ts';
import { systemName } from '../systems.ts';
import type { Matcher } from './matcher.ts';
import { whenEmpty } from './slot.ts';
import type { Machine, Snapshot } from './snapshot.ts';
import { platformOf, type MachinePlatform } from './summary.ts';

/** Each resource's attribute. Memory is in MB and disk in KB, as HTCondor has them. */
const attributes = { cores: 'cpus', memory: 'memory', disk: 'disk', gpus: 'gpus' } as const;
export type MachineResource = keyof typeof attributes;
export const resources = Object.keys(attributes) as MachineResource[];

export interface Amount {
  free: number;
  total: number;
}

export const machineStates = ['Idle', 'Partly busy', 'Busy', 'Owner active', 'Draining', 'Offline'] as const;
export type MachineState = (typeof machineStates)[number];

/** How a machine stands to a job, the best first. */
export const standings = ['free', 'busy', 'refuse', 'never'] as const;
export type Standing = (typeof standings)[number];

export interface MachineRow extends Record<MachineResource, Amount> {
  name: string;
  platform: MachinePlatform | undefined;
  system: string;
  state: MachineState;
}

function noAmounts(): Record<MachineResource, Amount> {
  const none = (): Amount => ({ free: 0, total: 0 });
  return { cores: none(), memory: none(), disk: none(), gpus: none() };
}

const freeStates = new Set([undefined, 'Unclaimed', 'Backfill']);

function stateOf(slotStates: (string | undefined)[], { free, total }: Amount): MachineState {
  if (slotStates.every((state) => state === 'Offline')) return 'Offline';
  if (slotStates.includes('Drained')) return 'Draining';
  if (slotStates.every((state) => state === 'Owner')) return 'Owner active';
  if (free === total && slotStates.every((state) => freeStates.has(state))) return 'Idle';
  return free ? 'Partly busy' : 'Busy';
}

function rowOf({ name, slots }: Machine): MachineRow {
  const amounts = noAmounts();
  const states = slots.map((slot) => {
    const state = numberOf(slot, 'offline') ? 'Offline' : textOf(slot, 'state');
    const empty = whenEmpty(slot);
    for (const resource of resources) {
      const left = numberOf(slot, attributes[resource]) ?? 0;
      amounts[resource].total += Math.max(left, numberOf(empty, attributes[resource]) ?? 0);
      if (freeStates.has(state)) amounts[resource].free += left;
    }
    return state;
  });
  const platform = platformOf(slots[0]!);
  const system = platform ? systemName(platform.system) : 'Unknown';
  return { name, platform, system, state: stateOf(states, amounts.cores), ...amounts };
}

/** In the order of `snapshot.machines`. */
export const machineRows = oncePer((snapshot: Snapshot): MachineRow[] => snapshot.machines.map(rowOf));

/** Each machine's, by its best slot, in the order of `snapshot.machines`. */
export const machineStandings = oncePer((matcher: Matcher): Standing[] => {
  const { machines, slots } = matcher.snapshot;
  const found = new Array<Standing>(machines.length).fill('never');
  for (const standing of ['refuse', 'busy', 'free'] as const) {
    for (const index of matcher.standing()[standing]) found[slots[index]!.machine] = standing;
  }
  return found;
});

/** Some machines, and what they add up to. */
export interface Capacity extends Record<MachineResource, Amount> {
  label: string;
  machines: number;
}

const BAND_LIMITS_GB = [8, 16, 32, 64, 128];

export const memoryBands = [
  `Up to ${BAND_LIMITS_GB[0]} GB`,
  ...BAND_LIMITS_GB.slice(1).map((limit, below) => `${BAND_LIMITS_GB[below]} to ${limit} GB`),
  `Over ${BAND_LIMITS_GB.at(-1)} GB`,
];

/** A band includes its upper limit, since a "16 GB" machine reports that or a little less. */
export function memoryBandOf({ memory }: MachineRow): string {
  return memoryBands.at(BAND_LIMITS_GB.findIndex((limit) => memory.total <= limit * 1024))!;
}

export const noCapacity = (label: string): Capacity => ({ label, machines: 0, ...noAmounts() });

export function addMachine(capacity: Capacity, row: MachineRow): void {
  capacity.machines++;
  for (const resource of resources) {
    capacity[resource].free += row[resource].free;
    capacity[resource].total += row[resource].total;
  }
}
