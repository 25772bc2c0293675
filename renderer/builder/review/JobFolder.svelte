<!-- @component One job's working folder and command, as submitting would plan them. -->
<script lang="ts">
  import { toFailure } from '../../../core/errors.ts';
  import { plural, sizeInWords } from '../../../core/words.ts';
  import { perch } from '../../state/bridge.ts';
  import Notice from '../../ui/Notice.svelte';
  import FileTree from './FileTree.svelte';
  import { plannedAnswer } from './planned.ts';

  let { index }: { index: number } = $props();
  const answer = plannedAnswer(
    () => index,
    (job) => perch.viewJob(job).catch((error: unknown) => toFailure(error).message),
  );
  const view = $derived(answer.value);
</script>

{#if typeof view === 'string'}
  <Notice tone="warning">{view}</Notice>
{:else if view}
  {const files = $derived(view.entries?.filter(({ kind }) => kind === 'file') ?? [])}
  <div class="card stack snug breaks">
    <div class="row wrap mono" role="group" aria-label="Command">
      {#each view.command as word, place (place)}<span class={{ word: place }}>{word || '""'}</span>{/each}
      {#if view.stdin}<span>&lt; {view.stdin}</span>{/if}
    </div>
    {#each Object.entries(view.environment) as [name, value] (name)}
      <span class="mono muted">{name}={value}</span>
    {/each}
    <hr />
    {#if view.entries}
      <FileTree label="The job’s folder" entries={view.entries} />
      {#each view.urls as url (url)}<span class="small">The machine fetches {url}</span>{/each}
      <span class="muted small">
        {plural(files.length, 'file')}, {sizeInWords(files.reduce((sum, { bytes }) => sum + bytes, 0))}. Nothing else
        from this computer will be there.
      </span>
    {:else}
      <span>Nothing is sent. The job starts in {view.folder}, which the machine must be able to reach.</span>
    {/if}
  </div>
{/if}

<style>
  .wrap {
    gap: 4px 6px;
  }
  hr {
    width: 100%;
    margin: 2px 0;
    border: 0;
    border-top: 1px solid var(--line);
  }
</style>
