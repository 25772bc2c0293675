<script lang="ts">
  import { waitsForUser } from '../../core/api/connections.ts';
  import { connection } from '../state/connection.svelte.ts';
  import Button from '../ui/Button.svelte';
  import WarningBar from '../ui/WarningBar.svelte';

  const { state: link } = $derived(connection);
</script>

{#if link.status === 'lost'}
  <WarningBar>
    The connection to {connection.current?.name} was lost. Jobs that you have submitted keep running.
    {#if !waitsForUser(link.failure)}
      Perch is trying to get it back.
    {:else if link.failure.code === 'login-needed'}
      Reconnect to log in again.
    {:else}
      {link.failure.message}
    {/if}
    {#snippet actions()}
      <Button small onclick={() => connection.refresh()}>Reconnect</Button>
    {/snippet}
  </WarningBar>
{/if}
