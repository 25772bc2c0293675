<!-- @component How many jobs are in each state. Pressing a count shows only those jobs. -->
<script lang="ts">
  import { latestCounts, type JobState, type Submission } from '../../core/study/submission.ts';
  import { history } from '../state/history.svelte.ts';
  import FilterChip from '../ui/FilterChip.svelte';
  import { jobLooks } from './shared/states.ts';
  import { jobView } from './shared/view.svelte.ts';

  let { submission }: { submission: Submission } = $props();

  function toggle(state: JobState): void {
    jobView.onlyState = jobView.onlyState === state ? undefined : state;
    // Actions on the selection must not reach jobs that are out of sight.
    history.chosenJobs = [];
  }
</script>

<div class="row wrap">
  {#each Object.keys(jobLooks) as JobState[] as state (state)}
    {const look = $derived(jobLooks[state])}
    {const count = $derived(latestCounts(submission)[state])}
    {const isPressed = $derived(jobView.onlyState === state)}
    {#if count || isPressed}
      {const word = $derived(`${count.toLocaleString('en')} ${look.word.toLowerCase()}`)}
      <FilterChip look={{ ...look, word }} {isPressed} onclick={() => toggle(state)} />
    {/if}
  {/each}
</div>

<style>
  div {
    gap: 4px 6px;
  }
</style>
