import { resources, type Amount, type MachineRow, type Resource } from './machine-list-rows.ts';

/** Some machines, and what they add up to. */
export interface Capacity extends Record<Resource, Amount> {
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

export function noCapacity(label: string): Capacity {
  const none = (): Amount => ({ free: 0, total: 0 });
  return { label, machines: 0, cores: none(), memory: none(), disk: none(), gpus: none() };
}

export function addMachine(capacity: Capacity, row: MachineRow): void {
  capacity.machines++;
  for (const resource of resources) {
    capacity[resource].free += row[resource].free;
    capacity[resource].total += row[resource].total;
  }
}
