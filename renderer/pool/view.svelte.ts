import type { MachineResource } from '../../core/pool/match/machine-rows.ts';
import type { MachineFilter, MachineSort } from '../../core/pool/match/machine-list.ts';

interface PoolView {
  filter: MachineFilter;
  sort: MachineSort;
  /** By name, so that it outlasts a refresh. */
  selected: string[];
  charted: MachineResource;
}

/** How the Pool screen was left. It is the same on coming back from the builder. */
export const view: PoolView = $state({
  filter: {},
  sort: { column: 'name', descending: false },
  selected: [],
  charted: 'cores',
});
