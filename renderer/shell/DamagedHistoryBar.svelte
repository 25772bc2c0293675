<script lang="ts">
  import * as v from 'valibot';
  import { DAMAGED_HISTORY, damageInWords, type DamagedHistory } from '../../core/study/history/news.ts';
  import { perch } from '../state/bridge.ts';
  import { readAfresh, recall, remember } from '../state/memory.svelte.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import Button from '../ui/Button.svelte';
  import WarningBar from '../ui/WarningBar.svelte';

  const schema = v.optional(v.object({ folder: v.string(), rescued: v.number() }));
  let news: DamagedHistory | undefined = $state.raw();
  // The engine checks the database only after the first screen is up.
  void readAfresh(DAMAGED_HISTORY).then(() => (news = recall(DAMAGED_HISTORY, schema, undefined)));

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
