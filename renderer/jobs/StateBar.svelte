<!-- @component A submission's jobs, by state. The words beside it say the same, so it is only a picture. -->
<script lang="ts">
  import { latestCounts, type JobState, type Submission } from '../../core/study/submission.ts';
  import { jobLooks } from './shared/states.ts';

  let { submission, height }: { submission: Submission; height: number } = $props();
</script>

<div class="bar" style:height="{height}px" aria-hidden="true">
  {#each Object.entries(jobLooks) as [state, { tone }] (state)}
    {const count = $derived(latestCounts(submission)[state as JobState])}
    {#if count}<span class={state} style:flex={count} style:color="var(--{tone})"></span>{/if}
  {/each}
</div>

<style>
  .bar {
    display: flex;
    flex: none;
    gap: 1px;
    overflow: hidden;
    border-radius: 4px;
    background: var(--line);
    forced-color-adjust: none;
  }
  span {
    min-width: 3px;
    background: currentColor;
    transition: flex 300ms;
  }
  .idle {
    background: none;
  }
  /* The amber of text is so dark that it can't be told from red. */
  .held {
    background: light-dark(#e0a100, currentColor);
  }
</style>
