<!-- @component A submission's jobs, with the pane of the selected one beside them. -->
<script lang="ts">
  import type { Rerun, Submission } from '../../core/study/submission.ts';
  import { perch } from '../state/bridge.ts';
  import { history } from '../state/history.svelte.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import UsageChart from './chart/UsageChart.svelte';
  import JobPane from './job/JobPane.svelte';
  import JobTable from './JobTable.svelte';
  import { jobView } from './shared/view.svelte.ts';

  let { submission }: { submission: Submission } = $props();

  let found: { proc: number; rerun: Rerun | undefined } | undefined = $state.raw();
  $effect(() => {
    let isWanted = true;
    const proc = jobView.openJob;
    if (proc === undefined || !submission.reruns) return void (found = undefined);
    void attempt(() => perch.listJobs({ submission: submission.id, offset: proc, limit: 1 })).then((page) => {
      if (isWanted) found = { proc, rerun: page?.[0]?.rerun };
    });
    return () => (isWanted = false);
  });

  const rerun = $derived(found?.proc === jobView.openJob ? found?.rerun : undefined);
  const later = $derived(history.rows.find(({ id, cluster }) => id === rerun?.submission && cluster !== null));
  const shown = $derived(
    later && jobView.openRun === 'latest'
      ? { submission: later, proc: rerun!.proc }
      : { submission, proc: jobView.openJob },
  );
  $effect(() => void (jobView.hasRerun = later !== undefined));
</script>

<div class="area">
  <div class={['all card', jobView.shownAs]}>
    {#if jobView.shownAs === 'chart'}
      <UsageChart {submission} />
    {:else}
      {#key jobView.onlyState}<JobTable {submission} isNarrow={jobView.openJob !== undefined} />{/key}
    {/if}
  </div>
  {#if shown.proc !== undefined}
    {#key shown.submission.id}<JobPane submission={shown.submission} proc={shown.proc} />{/key}
  {/if}
</div>

<style>
  .area {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    gap: 12px;
    min-height: min-content;
  }
  .all {
    display: flex;
    flex: 2 1 290px;
    min-width: 0;
    min-height: 160px;
    padding: 0;
    overflow: hidden;
  }
  .chart {
    flex-grow: 30;
  }
</style>
