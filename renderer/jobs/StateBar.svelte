<!-- @component Finished work: jobs that have ended, and the part that running ones have done. The rest is empty. -->
<script lang="ts">
  import { partDoneOf, type Work } from '../../core/study/progress/outlook.ts';
  import { jobLooks } from './shared/states.ts';

  let { work, height }: { work: Work; height: number } = $props();

  const { succeeded, failed, removed } = $derived(work.counts);
  const parts = $derived(Object.entries({ succeeded, failed, removed, running: partDoneOf(work) }));
  const rest = $derived(parts.reduce((left, [, part]) => left - part, work.jobs));
</script>

<div class="bar" style:height="{height}px" aria-hidden="true">
  {#each parts as [state, part] (state)}
    {#if part}
      <span
        style:flex={(100 * part) / work.jobs}
        style:background="var(--{jobLooks[state as keyof Work['counts']].tone})"
      ></span>
    {/if}
  {/each}
  {#if rest > 0}<span style:flex={(100 * rest) / work.jobs}></span>{/if}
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
    transition: flex 300ms;
  }
</style>
