<!-- @component The bar, and while jobs are under way how much is done and when the rest will be. -->
<script lang="ts">
  import { finishInWords, percentDone, type Work } from '../../core/study/progress/outlook.ts';
  import { now } from './shared/now.svelte.ts';
  import StateBar from './StateBar.svelte';

  let { work }: { work: Work } = $props();

  const percent = $derived(percentDone(work));
  const { running, idle, held } = $derived(work.counts);
  const words = $derived([`${percent} % done`, finishInWords(work, now())].filter(Boolean).join(' · '));
</script>

<div class="row roomy" role="progressbar" aria-label="Work done" aria-valuenow={percent} aria-valuetext={words}>
  <div class="grow"><StateBar {work} height={8} /></div>
  {#if running + idle + held}<span class="small muted figures">{words}</span>{/if}
</div>

<style>
  /* As high with words as without, so that nothing below it moves. */
  .row {
    flex: none;
    min-height: 16px;
    margin-block: -4px;
  }
  .grow {
    min-width: 30%;
  }
</style>
