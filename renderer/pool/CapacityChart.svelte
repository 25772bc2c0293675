<!-- @component A bar for each group of machines: its length is the total, and its solid part what is free. -->
<script lang="ts">
  import type { Capacity, MachineResource } from '../../core/pool/match/machine-rows.ts';
  import { plural } from '../../core/words.ts';
  import { amountInWords, resourceLabels } from './looks.ts';

  interface Props {
    title: string;
    groups: Capacity[];
    resource: MachineResource;
    /** The label of the group that the list is narrowed to. */
    chosen: string | undefined;
  }

  let { title, groups, resource, chosen = $bindable() }: Props = $props();
  const largest = $derived(Math.max(1, ...groups.map((group) => group[resource].total)));
</script>

<div class="chart small" role="group" aria-label={title}>
  <div class="row heading">
    <h2 class="grow">{title}</h2>
    <span class="muted">{resourceLabels[resource]} free</span>
  </div>
  <div class="bars">
    {#each groups as { label, machines, [resource]: amount } (label)}
      {const words = $derived(amountInWords(resource, amount))}
      {const description = $derived(
        `${label}: ${plural(machines, 'machine')}. ${resourceLabels[resource]} free: ${words}`,
      )}
      <button
        class={['flat', { faded: chosen !== undefined && chosen !== label }]}
        aria-pressed={chosen === label}
        aria-label={description}
        title={description}
        onclick={() => (chosen = chosen === label ? undefined : label)}
      >
        <span class="truncate">{label}</span>
        <span class={['total', { none: !amount.total }]} style:width="{(100 * amount.total) / largest}%">
          <span class="free" style:width="{(100 * amount.free) / (amount.total || 1)}%"></span>
        </span>
        <span class="muted figure">{words}</span>
      </button>
    {/each}
  </div>
</div>

<style>
  .chart {
    flex: 1 1 250px;
    min-width: 0;
  }
  .heading {
    padding: 2px 6px 4px;
  }
  h2 {
    font-size: inherit;
  }
  .bars {
    display: grid;
    grid-template-columns: fit-content(45%) minmax(30px, 1fr) auto;
    column-gap: 10px;
    max-height: 144px;
    overflow: auto;
  }
  button {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    align-items: center;
    height: 24px;
    padding: 0 6px;
    outline-offset: -2px;
  }
  button[aria-pressed='true'] {
    background: var(--accent-soft);
  }
  .total,
  .free {
    display: block;
    height: 10px;
    transition: width 200ms;
    forced-color-adjust: none;
  }
  .total:not(.none) {
    min-width: 3px;
  }
  .total {
    overflow: hidden;
    border-radius: 3px;
    background: color-mix(in srgb, var(--accent) 24%, transparent);
  }
  .free {
    background: var(--accent);
  }
  .faded .total {
    opacity: 0.35;
  }
  .figure {
    font-variant-numeric: tabular-nums;
    text-align: right;
    white-space: nowrap;
  }
</style>
