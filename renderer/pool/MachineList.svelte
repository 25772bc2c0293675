<!-- @component The charts, the filters and the table, which all show the same machines. -->
<script lang="ts">
  import SearchX from '@lucide/svelte/icons/search-x';
  import { MediaQuery } from 'svelte/reactivity';
  import { resources, standings } from '../../core/pool/match/machine-rows.ts';
  import { plural } from '../../core/words.ts';
  import { tabs } from '../documents/tabs.svelte.ts';
  import { analyst, liveAnswer } from '../state/analyst.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import Button from '../ui/Button.svelte';
  import EmptyState from '../ui/EmptyState.svelte';
  import FilterChip from '../ui/FilterChip.svelte';
  import Notice from '../ui/Notice.svelte';
  import TextInput from '../ui/TextInput.svelte';
  import CapacityChart from './CapacityChart.svelte';
  import { amountInWords, resourceLabels, standingLooks } from './looks.ts';
  import MachineTable from './MachineTable.svelte';
  import { view } from './view.svelte.ts';

  // In a short window the charts would push the machines out of sight.
  const isShort = new MediaQuery('max-height: 560px');
  let wantsCharts = $state(false);

  const answer = liveAnswer(() => tabs.job.analysis.query('poolOverview', view.filter));
  const overview = $derived(answer.value);
  const hasGpus = $derived(Boolean(analyst.pool?.spreads.GPUs?.most));
  const shownResources = $derived(resources.filter((resource) => resource !== 'gpus' || hasGpus));
  const charted = $derived(shownResources.includes(view.charted) ? view.charted : 'cores');
  const { text, standing, system, memory } = $derived(view.filter);
  const isFiltered = $derived(Boolean(text || standing || system || memory));
  const doubt = $derived(tabs.job.analysis.result?.verdict?.unknown);
  const showAll = (): void => void (view.filter = {});
</script>

{#if overview}
  {const { listed } = $derived(overview)}
  {#if isShort.current}
    <div>
      <Button look="link" small aria-expanded={wantsCharts} onclick={() => (wantsCharts = !wantsCharts)}>
        {wantsCharts ? 'Hide' : 'Show'} what is free
      </Button>
    </div>
  {/if}
  <div class="capacity card" hidden={isShort.current && !wantsCharts}>
    <div class="totals" role="group" aria-label="Resource to chart">
      <h2 class="small">Free now</h2>
      {#each shownResources as resource (resource)}
        <button class="row" aria-pressed={resource === charted} onclick={() => (view.charted = resource)}>
          <span class="grow">{resourceLabels[resource]}</span>
          <span class="small muted">
            {amountInWords(resource, listed[resource])}<span class="visually-hidden"> free</span>
          </span>
        </button>
      {/each}
    </div>
    <CapacityChart title="By system" groups={overview.bySystem} resource={charted} bind:chosen={view.filter.system} />
    <CapacityChart
      title="By memory size"
      groups={overview.byMemory}
      resource={charted}
      bind:chosen={view.filter.memory}
    />
  </div>

  <div class="row wrap">
    <div class="search">
      <TextInput
        type="search"
        aria-label="Search machines"
        placeholder="Search"
        title="A name, a system or a state"
        value={text ?? ''}
        onvalue={(typed) => (view.filter.text = typed)}
      />
    </div>
    {#if overview.standings}
      <div class="row wrap snug" role="group" aria-label="Filter by how machines stand to {tabs.job.name}">
        <span class="small muted" title={tabs.job.name}>Your job:</span>
        {#each standings as name (name)}
          {const word = $derived(`${standingLooks[name].word} ${overview.standings[name].toLocaleString('en')}`)}
          <FilterChip
            look={{ ...standingLooks[name], word }}
            isPressed={standing === name}
            onclick={() => (view.filter.standing = standing === name ? undefined : name)}
          />
        {/each}
      </div>
    {:else if tabs.job.analysis.result}
      <Button look="link" small onclick={() => (navigation.screen = 'builder')}>
        Finish the job to see which machines take it
      </Button>
    {/if}
  </div>
  {#if doubt}<Notice tone="warning">{doubt}</Notice>{/if}

  <div class="table card frame">
    {#if listed.machines}
      <MachineTable count={listed.machines} resources={shownResources} />
    {:else}
      <EmptyState icon={SearchX} title="No machine matches">
        <Button look="primary" onclick={showAll}>Show all machines</Button>
      </EmptyState>
    {/if}
    <div class="row small muted foot">
      <span role="status" aria-label="Machines listed" class="truncate">
        {isFiltered ? `${listed.machines.toLocaleString('en')} of ` : ''}{plural(
          analyst.pool?.machines ?? 0,
          'machine',
        )}{[system, memory].map((label) => (label ? ` · ${label}` : '')).join('')}
      </span>
      {#if isFiltered}<Button look="link" small onclick={showAll}>Clear filters</Button>{/if}
    </div>
  </div>
{/if}

<style>
  .capacity {
    display: flex;
    flex-wrap: wrap;
    gap: 8px 16px;
    padding: 10px;
  }
  .totals {
    flex: 0 1 200px;
    font-size: 13px;
  }
  h2 {
    padding: 2px 10px 4px;
    font-size: 12px;
  }
  .totals button {
    width: 100%;
    height: 30px;
    padding: 0 10px;
    border: 0;
    border-radius: var(--radius);
    background: none;
    text-align: left;
    white-space: nowrap;
  }
  .search {
    flex: 1 1 170px;
    max-width: 260px;
  }
  .totals button:hover {
    background: var(--hover);
  }
  .totals button[aria-pressed='true'] {
    background: var(--accent-soft);
    box-shadow: inset 3px 0 var(--accent);
  }
  .table {
    flex: 1 0 220px;
    flex-direction: column;
  }
  .foot {
    flex: none;
    height: 28px;
    padding: 0 4px 0 10px;
    border-top: 1px solid var(--line);
  }
</style>
