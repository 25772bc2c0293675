<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import Server from '@lucide/svelte/icons/server';
  import { analyst } from '../state/analyst.svelte.ts';
  import { run } from '../state/bridge.ts';
  import { connection } from '../state/connection.svelte.ts';
  import { poolFile } from '../state/pool-file.svelte.ts';
  import Button from '../ui/Button.svelte';
  import EmptyState from '../ui/EmptyState.svelte';
  import MachineDetail from './MachineDetail.svelte';
  import MachineList from './MachineList.svelte';
  import PoolAge from './PoolAge.svelte';
  import { view } from './view.svelte.ts';

  const name = $derived(poolFile.name ?? connection.current?.name ?? 'Sample pool');
  const isReading = $derived(analyst.isLoadingPool || poolFile.isCopying);
</script>

{#snippet openFile()}
  <Button
    icon={FolderOpen}
    title="Saved from condor_status -long or -json"
    disabled={poolFile.isCopying}
    onclick={() => run('openPoolFile')}
  >
    Open a saved pool…
  </Button>
{/snippet}

{#if analyst.pool?.machines}
  <div class="pool">
    <section class="list stack" aria-label="Pool" aria-busy={isReading} data-pane>
      <header class="row wrap">
        <h1 class="truncate">{name}</h1>
        <div class="grow">
          {#if isReading}<span class="small muted" role="status">Reading the machines…</span>{:else}<PoolAge />{/if}
        </div>
        {@render openFile()}
      </header>
      <MachineList />
    </section>
    {#if view.selected[0]}
      <section class="detail stack" aria-label="Machine" data-pane><MachineDetail name={view.selected[0]} /></section>
    {/if}
  </div>
{:else if isReading || connection.refreshing}
  <EmptyState icon={Server} title="Reading the machines…">
    <p class="muted">A large pool takes a moment. You can go on building your job meanwhile.</p>
  </EmptyState>
{:else}
  <EmptyState icon={Server} title={analyst.pool ? `${name} has no machines right now` : 'No machines seen yet'}>
    <p class="muted">
      {analyst.pool
        ? 'They may be switched off, or start only when jobs are waiting. Look again, or ask the pool’s administrator.'
        : `Connect to ${name} once, and Perch keeps its machines for working offline.`}
    </p>
    <div class="row">
      <Button look="primary" onclick={() => run('refresh')}>{analyst.pool ? 'Refresh' : 'Connect'}</Button>
      {@render openFile()}
    </div>
  </EmptyState>
{/if}

<style>
  .pool {
    display: flex;
  }
  .list {
    --gap: 12px;
    flex: 1;
    padding: 14px 16px 12px;
    overflow: auto;
  }
  header {
    gap: 4px 14px;
  }
  header .grow {
    min-width: fit-content;
  }
  .detail {
    flex: none;
    width: clamp(240px, 27%, 460px);
    padding: 14px 16px 0;
    overflow: auto;
    border-left: 1px solid var(--line);
    background: var(--card);
  }
</style>
