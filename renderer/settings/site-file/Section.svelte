<script lang="ts">
  import FileOutput from '@lucide/svelte/icons/file-output';
  import type { SiteFile } from '../../../core/api/presets.ts';
  import { presetsInWords, problemInWords } from '../../../core/presets/presets.ts';
  import { listInWords, plural } from '../../../core/words.ts';
  import { perch } from '../../state/bridge.ts';
  import { connection } from '../../state/connection.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';
  import ExportDialog from './ExportDialog.svelte';

  let { file }: { file: SiteFile } = $props();

  const SHOWN = 20;
  let isExporting = $state(false);
  const removed = $derived(
    file.presets.connections.filter(({ name }) => !connection.all.some((saved) => saved.siteName === name)),
  );

  async function restore(): Promise<void> {
    await perch.restoreSiteConnections();
    connection.all = await perch.listConnections();
  }
</script>

<section id="site-file" class="stack" tabindex="-1" aria-labelledby="site-file-title">
  <header class="row wrap">
    <div class="grow">
      <h2 id="site-file-title">Site file</h2>
      <p class="muted">
        {#if file.exists}
          <code>{file.path}</code> gives {presetsInWords(file.presets)}. Perch reads it at each start.
        {:else}
          With a site file, colleagues only have to log in. Export one from this set-up, for
          <code>{file.path}</code> on their computers.
        {/if}
      </p>
    </div>
    <Button icon={FileOutput} onclick={() => (isExporting = true)}>Export a site file…</Button>
  </header>
  {#if file.problems.length}
    <ul class="plain-list stack snug" aria-label="Problems in the site file">
      {#each file.problems.slice(0, SHOWN) as problem (problem)}
        <li><Notice tone={problem.severity}>{problemInWords(problem)}</Notice></li>
      {/each}
      {#if file.problems.length > SHOWN}
        <li>The command <code>perch site</code> lists {plural(file.problems.length - SHOWN, 'other')}.</li>
      {/if}
    </ul>
  {/if}
  {#if removed.length}
    <Notice>
      Your site also offers {listInWords(removed.map(({ name }) => `“${name}”`))}.
      {#snippet actions()}<Button small onclick={() => attempt(restore)}>Add again</Button>{/snippet}
    </Notice>
  {/if}
</section>

{#if isExporting}<ExportDialog {file} onclose={() => (isExporting = false)} />{/if}

<style>
  section {
    --gap: 8px;
    outline: none;
  }
  header {
    gap: 8px 24px;
  }
  .grow {
    flex-basis: 280px;
  }
  code {
    overflow-wrap: anywhere;
    user-select: all;
  }
</style>
