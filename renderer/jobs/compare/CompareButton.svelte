<!-- @component Compares a submission's two selected jobs, or one with the other runs of its case. -->
<script lang="ts">
  import Columns from '@lucide/svelte/icons/columns-2';
  import type { Run } from '../../../core/study/standing.ts';
  import { perch } from '../../state/bridge.ts';
  import { history } from '../../state/history.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import { comparing } from '../shared/comparing.svelte.ts';
  import { jobView } from '../shared/view.svelte.ts';

  let { submission }: { submission: number } = $props();

  const procs = $derived(jobView.openJob === undefined ? history.chosenJobs : [jobView.openJob]);

  /** The one that is on show, which may be a rerun. */
  async function runOf(proc: number): Promise<Run> {
    const [job] = await perch.listJobs({ submission, offset: proc, limit: 1 });
    const rerun = jobView.openRun === 'latest' && job?.rerun;
    return rerun ? { submission: rerun.submission, proc: rerun.proc } : { submission, proc };
  }

  async function compare(): Promise<void> {
    const [one, other] = await Promise.all(procs.map(runOf));
    comparing.open(one!, other);
  }
</script>

{#if procs.length === 2 || (procs.length === 1 && history.study?.submissions !== 1)}
  <Button small icon={Columns} onclick={() => attempt(compare)}>
    {procs.length === 2 ? 'Compare' : 'Compare its runs'}
  </Button>
{/if}
