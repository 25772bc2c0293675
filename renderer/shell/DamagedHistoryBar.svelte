<script lang="ts">
  import { DAMAGED_HISTORY, damageInWords, type DamagedHistory } from '../../core/damaged-history.ts';
  import { perch } from '../state/bridge.ts';
  import { recallAfresh, remember } from '../state/memory.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import Button from '../ui/Button.svelte';
  import WarningBar from '../ui/WarningBar.svelte';

  let news: DamagedHistory | undefined = $state.raw();
  // The engine checks the database only after the first screen is up.
  void recallAfresh<DamagedHistory>(DAMAGED_HISTORY).then((found) => (news = found));

  function dismiss(): void {
    news = undefined;
    remember(DAMAGED_HISTORY, undefined);
  }
</script>

{#if news}
  <WarningBar>
    {damageInWords(news)}
    {#snippet actions()}
      <Button small onclick={() => attempt(() => perch.reveal(news!.folder))}>Show folder</Button>
      <Button small onclick={dismiss}>Dismiss</Button>
    {/snippet}
  </WarningBar>
{/if}
