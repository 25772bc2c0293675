<!-- @component Asked on Submit while the sample pool is in use. -->
<script lang="ts">
  import ConnectionDialog from '../settings/ConnectionDialog.svelte';
  import { connection } from '../state/connection.svelte.ts';
  import { guide } from '../state/guide.svelte.ts';
  import { poolFile } from '../state/pool-file.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Choice from '../ui/Choice.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import LogIn from './LogIn.svelte';

  let { onchosen }: { onchosen: (name: string | undefined) => void } = $props();

  let isAdding = $state(false);
  let chosen = $state(connection.all[0]?.name);
  const cancel = (): void => onchosen(undefined);
</script>

{#if isAdding}
  <ConnectionDialog onsaved={onchosen} oncancel={cancel} />
{:else if chosen && guide.siteConnections.length === connection.all.length}
  <LogIn onconnected={onchosen} oncancel={cancel} />
{:else}
  <Dialog
    title="Where should it run?"
    action={chosen ? 'Submit there' : 'Connect to a pool'}
    oncancel={cancel}
    onsubmit={() => (chosen ? onchosen(chosen) : (isAdding = true))}
  >
    <p>
      {poolFile.name ? `${poolFile.name} is only a saved list of machines` : 'The sample pool’s machines are made up'},
      so it can’t run jobs. Your job stays as it is while you connect.
    </p>
    {#if chosen}
      <Choice
        label="Connection"
        value={chosen}
        options={connection.all.map(({ name }) => ({ value: name, label: name }))}
        onvalue={(name) => (chosen = name)}
      />
    {/if}
    {#snippet actions()}{#if chosen}<Button onclick={() => (isAdding = true)}>Add a connection</Button>{/if}{/snippet}
  </Dialog>
{/if}
