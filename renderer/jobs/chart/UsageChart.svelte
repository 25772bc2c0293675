<!-- @component A submission's jobs by run time and memory, with the figures that the picture shows. -->
<script lang="ts">
  import { jobIdOf } from '../../../core/study/clusters.ts';
  import type { Submission } from '../../../core/study/submission.ts';
  import type { Spread, UsageChart } from '../../../core/study/log/usage-chart.ts';
  import { durationInWords, memoryInWords, plural } from '../../../core/words.ts';
  import { perch } from '../../state/bridge.ts';
  import { history } from '../../state/history.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Plot from '../../ui/Plot.svelte';
  import type { Figure, Point } from '../../ui/plot/figure.ts';
  import { now } from '../shared/now.svelte.ts';
  import { jobLooks } from '../shared/states.ts';
  import { jobView } from '../shared/view.svelte.ts';

  let { submission }: { submission: Submission } = $props();

  const REDRAW_MS = 5000;
  /** A request further above the jobs than this would flatten them against the axis. */
  const MOST_HEADROOM = 8;

  const id = $derived(submission.id);
  const { running, idle } = $derived(submission.counts);
  // A large sweep changes far more often than it is worth reading whole.
  const moment = $derived(running + idle ? Math.floor(now() / REDRAW_MS) : JSON.stringify(submission.counts));
  let chart: UsageChart | undefined = $state.raw();
  $effect(() => {
    void moment;
    void attempt(async () => (chart = await perch.usageChart(id)));
  });

  const groups = $derived(
    Object.entries(jobLooks).map(([state, look]) => ({
      look,
      isFailed: state === 'failed',
      dots: chart?.dots.filter((dot) => dot.state === state && state === (jobView.onlyState ?? state)) ?? [],
    })),
  );
  const request = $derived(chart?.requestedMemoryMb ?? 0);
  const used = $derived(chart?.memoryMb?.most || 1);
  const showsRequest = $derived(request > 0 && request <= used * MOST_HEADROOM);
  const figure: Figure = $derived.by(() => {
    const longest = Math.max(...(chart?.dots.map(({ seconds }) => seconds) ?? []));
    const [time, perTime] = longest > 7200 ? ['h', 3600] : longest > 120 ? ['min', 60] : ['s', 1];
    const [size, perSize] = used > 2048 ? ['GB', 1024] : ['MB', 1];
    const value = showsRequest ? request / perSize : 0;
    return {
      x: { name: `Run time (${time})`, includes: [0] },
      y: { name: `Memory (${size})`, includes: [0, value] },
      rules: showsRequest ? [{ axis: 'y', value, label: `${memoryInWords(request)} requested` }] : [],
      series: groups.map(({ look, isFailed, dots }) => ({
        name: look.word,
        tone: look.tone,
        isCrossed: isFailed,
        x: dots.map(({ seconds }) => seconds / perTime),
        y: dots.map(({ memoryMb }) => memoryMb / perSize),
        sizes: dots.map(({ jobs }) => 1.2 + Math.min(1, Math.log2(jobs) / 5)),
      })),
    };
  });
  const selected = $derived(
    groups
      .map(({ dots }, series) => ({ series, at: dots.findIndex(({ proc }) => proc === jobView.openJob) }))
      .find(({ at }) => at >= 0),
  );

  function describe({ series, at }: Point): string {
    const { proc, state, seconds, memoryMb, jobs } = groups[series]!.dots[at]!;
    const others = jobs > 1 ? ` and ${plural(jobs - 1, 'other')}` : '';
    const usage = durationInWords(seconds) + (memoryMb ? `, ${memoryInWords(memoryMb)}` : '');
    return `Job ${jobIdOf(submission.clusters, proc)}${others}: ${jobLooks[state].word.toLowerCase()}, ${usage}`;
  }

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
          <dd>
            {spreadInWords(chart.memoryMb, memoryInWords)}{request && !showsRequest
              ? `; ${memoryInWords(request)} requested`
              : ''}
          </dd>
        </div>
      {/if}
    </dl>
    <Plot
      {figure}
      label="Each job’s memory against its run time"
      hasLegend
      {describe}
      {selected}
      onselect={({ series, at }) => (history.chosenJobs = [groups[series]!.dots[at]!.proc])}
    />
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
