<script lang="ts">
  import type { Connection } from '../../../core/connection.ts';
  import { plural } from '../../../core/words.ts';
  import Button from '../../ui/Button.svelte';
  import MappingsDialog from './MappingsDialog.svelte';
  import SpaceDialog from './SpaceDialog.svelte';

  let { saved }: { saved: Connection } = $props();

  let shown: 'space' | 'mappings' | undefined = $state();
  const close = (): void => (shown = undefined);
</script>

<div class="row wrap links">
  <Button look="link" small onclick={() => (shown = 'space')}>Space used…</Button>
  {#if saved.kind === 'ssh'}
    <Button look="link" small onclick={() => (shown = 'mappings')}>
      Shared storage{saved.mappings?.length ? ` (${plural(saved.mappings.length, 'folder')})` : ''}…
    </Button>
  {/if}
</div>

{#if shown === 'space'}
  <SpaceDialog name={saved.name} onclose={close} />
{:else if shown === 'mappings' && saved.kind === 'ssh'}
  <MappingsDialog {saved} onclose={close} />
{/if}

<style>
  .links {
    gap: 4px 16px;
    margin-top: -6px;
    padding-left: 46px;
  }
</style>
