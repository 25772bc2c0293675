<!-- @component A submission's jobs, with the pane of the selected one beside them. -->
<script lang="ts">
  import type { Submission } from '../../core/api/submissions.ts';
  import UsageChart from './chart/UsageChart.svelte';
  import JobPane from './job/JobPane.svelte';
  import JobTable from './JobTable.svelte';
  import { jobView } from './shared/view.svelte.ts';

  let { submission }: { submission: Submission } = $props();
</script>

<div class="area">
  <div class={['all card', jobView.shownAs]}>
    {#if jobView.shownAs === 'chart'}
      <UsageChart {submission} />
    {:else}
      {#key jobView.onlyState}<JobTable {submission} isNarrow={jobView.openJob !== undefined} />{/key}
    {/if}
  </div>
  {#if jobView.openJob !== undefined}<JobPane {submission} proc={jobView.openJob} />{/if}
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
