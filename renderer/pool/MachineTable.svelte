<script lang="ts">
  import type { MachineResource } from '../../core/pool/match/machine-rows.ts';
  import type { ListedMachine } from '../../core/pool/match/machine-list.ts';
  import { tabs } from '../documents/tabs.svelte.ts';
  import { analyst } from '../state/analyst.svelte.ts';
  import DataTable, { type Column } from '../ui/DataTable.svelte';
  import Status from '../ui/Status.svelte';
  import { amountInWords, resourceLabels, standingLooks } from './looks.ts';
  import { view } from './view.svelte.ts';

  let { count, resources }: { count: number; resources: MachineResource[] } = $props();

  const widths: Record<MachineResource, number> = { cores: 88, memory: 124, disk: 124, gpus: 68 };
  // Beside the detail pane, which has them all, there is room for only two.
  const shown = $derived(view.selected.length ? resources.slice(0, 2) : resources);
  const columns: Column[] = $derived([
    { name: 'name', label: 'Machine', width: 170, grow: 3 },
    { name: 'standing', label: 'Your job', width: 112, grow: 1 },
    { name: 'system', label: 'System', width: 124, grow: 2 },
    { name: 'state', label: 'State', width: 92, grow: 1 },
    ...shown.map((name) => {
      const label = name === 'gpus' ? resourceLabels[name] : `${resourceLabels[name]} free`;
      return { name, label, width: widths[name], numeric: true };
    }),
  ]);

  function load(offset: number, limit: number): Promise<ListedMachine[]> {
    void [analyst.pool, tabs.job.analysis.result];
    return tabs.job.analysis.query('machinePage', { filter: view.filter, sort: view.sort, offset, limit });
  }
</script>

<DataTable
  label="Machines"
  {columns}
  {count}
  {load}
  keyOf={({ name }) => name}
  bind:selected={view.selected}
  bind:sort={view.sort}
  onopen={() => document.getElementById('run-here')?.focus()}
>
  {#snippet cell(machine, column)}
    {#if column === 'standing'}
      {#if machine.standing}<Status {...standingLooks[machine.standing]} />{/if}
    {:else if column === 'name' || column === 'system' || column === 'state'}
      <span title={machine[column]}>{machine[column]}</span>
    {:else}
      {const amount = $derived(machine[column as MachineResource])}
      <span class={{ muted: !amount.free }}>{amountInWords(column as MachineResource, amount)}</span>
    {/if}
  {/snippet}
</DataTable>
