<!-- @component A submission's jobs by run time and memory, with the figures that the picture shows. -->
<script lang="ts">
  import type { Submission } from '../../../core/study/submission.ts';
  import type { Spread, UsageChart } from '../../../core/study/log/usage-chart.ts';
  import { durationInWords, memoryInWords } from '../../../core/words.ts';
  import { perch } from '../../state/bridge.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import { now } from '../shared/now.svelte.ts';
  import Scatter from './Scatter.svelte';

  let { submission }: { submission: Submission } = $props();

  const REDRAW_MS = 5000;

  const id = $derived(submission.id);
  const { running, idle } = $derived(submission.counts);
  // A large sweep changes far more often than it is worth reading whole.
  const moment = $derived(running + idle ? Math.floor(now() / REDRAW_MS) : JSON.stringify(submission.counts));
  let chart: UsageChart | undefined = $state.raw();
  $effect(() => {
    void moment;
    void attempt(async () => (chart = await perch.usageChart(id)));
  });

  function spreadInWords({ least, median, most }: Spread, inWords: (value: number) => string): string {
    if (inWords(least) === inWords(most)) return inWords(most);
    return `typically ${inWords(median)}, from ${inWords(least)} to ${inWords(most)}`;
  }
</script>

<section class="stack grow" aria-label="Run time and memory">
  {#if chart?.dots.length}
    <dl class="row wrap">
      {#if chart.seconds}
        <div>
          <dt>Run time</dt>
          <dd>{spreadInWords(chart.seconds, durationInWords)}</dd>
        </div>
      {/if}
      {#if chart.memoryMb}
        <div>
          <dt>Memory</dt>
          <dd>{spreadInWords(chart.memoryMb, memoryInWords)}</dd>
        </div>
      {/if}
    </dl>
    <Scatter {chart} clusters={submission.clusters} />
  {:else if chart}
    <p class="muted">Each job appears here once it has started.</p>
  {/if}
</section>

<style>
  section {
    padding: 10px 12px 6px;
  }
  dl {
    gap: 0 20px;
    font-size: 13px;
  }
  dt,
  dd {
    display: inline;
  }
  dt {
    font-weight: 600;
  }
  p {
    margin: auto;
  }
</style>
