<!-- @component Hold, Release and Remove, for the selected jobs or else for all. Each shows only while it applies. -->
<script lang="ts">
  import Ban from '@lucide/svelte/icons/ban';
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import type { JobAction } from '../../../core/study/hold-facts.ts';
  import type { Submission } from '../../../core/study/submission.ts';
  import { perch } from '../../state/bridge.ts';
  import { history } from '../../state/history.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import { jobActions } from './actions.svelte.ts';

  let { submission }: { submission: Submission } = $props();

  const procs = $derived(history.chosenJobs.length ? history.chosenJobs : undefined);
  let counts = $state.raw({ idle: 0, running: 0, held: 0 });
  $effect(() => {
    let isWanted = true;
    void attempt(() => perch.countInQueue({ submission: submission.id, procs })).then((found) => {
      if (isWanted && found) counts = found;
    });
    return () => (isWanted = false);
  });

  const { idle, running, held } = $derived(counts);
  const offers = $derived([
    { action: 'hold' as JobAction, word: 'Hold', icon: Pause, jobs: idle + running },
    { action: 'release' as JobAction, word: 'Release', icon: Play, jobs: held },
    { action: 'remove' as JobAction, word: 'Remove', icon: Ban, jobs: idle + running + held },
  ]);
  const which = (jobs: number): string =>
    submission.jobs === 1 ? '' : procs ? `${jobs.toLocaleString('en')} selected` : 'all';
</script>

<div class="row wrap" role="group" aria-label="Jobs in the pool">
  {#each offers.filter(({ jobs }) => jobs) as { action, word, icon, jobs } (action)}
    <Button
      small
      look="subtle"
      {icon}
      disabled={jobActions.isBusy}
      onclick={({ detail: clicks }) => clicks < 2 && jobActions.run(action, { submission: submission.id, procs })}
    >
      {word}
      {which(jobs)}
    </Button>
  {/each}
</div>

<style>
  div {
    justify-content: end;
    gap: 2px;
    margin-left: auto;
  }
</style>
