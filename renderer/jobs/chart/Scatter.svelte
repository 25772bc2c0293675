<!-- @component A dot for each job. The table has the same jobs for the keyboard and for screen readers. -->
<script lang="ts">
  import { jobIdOf, type Clusters } from '../../../core/study/clusters.ts';
  import { memoryTicks, timeTicks, type UsageChart, type UsageDot } from '../../../core/study/log/usage-chart.ts';
  import { durationInWords, memoryInWords, plural } from '../../../core/words.ts';
  import { history } from '../../state/history.svelte.ts';
  import { jobLooks } from '../shared/states.ts';
  import { jobView } from '../shared/view.svelte.ts';

  let { chart, clusters }: { chart: UsageChart; clusters: Clusters } = $props();

  const MARGIN = { left: 58, right: 30, top: 10, bottom: 24 };
  /** A request further above the jobs than this would flatten them against the axis. */
  const MOST_HEADROOM = 8;
  const TIME_LABEL_WIDTH = 76;

  let width = $state(0);
  let height = $state(0);
  const used = $derived(chart.memoryMb?.most || 1);
  const request = $derived(chart.requestedMemoryMb ?? 0);
  const showsRequest = $derived(request > 0 && request <= used * MOST_HEADROOM);
  const times = $derived(timeTicks(Math.max(...chart.dots.map(({ seconds }) => seconds))));
  const sizes = $derived(memoryTicks(Math.max(used, showsRequest ? request : 0)));
  const right = $derived(width - MARGIN.right);
  const bottom = $derived(height - MARGIN.bottom);
  const x = (seconds: number): number => MARGIN.left + ((right - MARGIN.left) * seconds) / times.at(-1)!;
  const y = (memoryMb: number): number => bottom - ((bottom - MARGIN.top) * memoryMb) / sizes.at(-1)!;
  const labelEvery = $derived(Math.ceil(TIME_LABEL_WIDTH / Math.max(1, x(times[1]!) - x(0))));
  // What went wrong is drawn last, on top.
  const dots = $derived(
    chart.dots
      .filter(({ state }) => state === (jobView.onlyState ?? state))
      .sort((a, b) => Number(b.state === 'succeeded') - Number(a.state === 'succeeded')),
  );

  function dotInWords({ proc, state, seconds, memoryMb, jobs }: UsageDot): string {
    const others = jobs > 1 ? ` and ${plural(jobs - 1, 'other')}` : '';
    const usage = durationInWords(seconds) + (memoryMb ? `, ${memoryInWords(memoryMb)}` : '');
    return `Job ${jobIdOf(clusters, proc)}${others}: ${jobLooks[state].word.toLowerCase()}, ${usage}`;
  }
</script>

<div bind:clientWidth={width} bind:clientHeight={height}>
  <svg {width} {height} role="img" aria-label="Each job’s memory against its run time">
    {#each sizes as size (size)}
      <line x1={MARGIN.left} x2={right} y1={y(size)} y2={y(size)} class={{ axis: !size }} />
      <text x={MARGIN.left - 10} y={y(size) + 4} text-anchor="end">{size ? memoryInWords(size) : 0}</text>
    {/each}
    {#each times.filter((_time, at) => at % labelEvery === 0) as time (time)}
      <text x={x(time)} y={height - 5} text-anchor="middle">{time ? durationInWords(time) : 0}</text>
    {/each}
    {#if showsRequest}<line class="request" x1={MARGIN.left} x2={right} y1={y(request)} y2={y(request)} />{/if}
    {#if request}
      <text class="request" x={right} y={showsRequest ? y(request) - 5 : MARGIN.top + 14} text-anchor="end">
        {memoryInWords(request)} requested{showsRequest ? '' : ', far above'}
      </text>
    {/if}
    {#each dots as dot (dot.proc)}
      {const { icon: Glyph, tone } = $derived(jobLooks[dot.state])}
      {const radius = $derived(7 + Math.min(5, Math.log2(dot.jobs)))}
      <g
        role="presentation"
        class={{ chosen: dot.proc === jobView.openJob }}
        style:color="var(--{tone})"
        transform="translate({x(dot.seconds)} {y(dot.memoryMb)})"
        onclick={() => (history.chosenJobs = [dot.proc])}
      >
        <title>{dotInWords(dot)}</title>
        <circle r={dot.state === 'succeeded' ? radius - 2 : radius} />
        {#if dot.state !== 'succeeded'}<Glyph size={radius * 2.4} x={-radius * 1.2} y={-radius * 1.2} />{/if}
      </g>
    {/each}
  </svg>
</div>

<style>
  div {
    flex: 1;
    min-height: 100px;
    contain: size;
  }
  svg {
    display: block;
    overflow: visible;
    user-select: none;
  }
  line {
    stroke: var(--line);
    shape-rendering: crispEdges;
  }
  .axis {
    stroke: var(--line-strong);
  }
  text {
    fill: var(--muted);
    font-size: 12px;
  }
  line.request {
    stroke: var(--warning);
    stroke-dasharray: 5 4;
  }
  text.request {
    fill: var(--warning);
  }
  g {
    cursor: pointer;
  }
  circle {
    fill: currentColor;
    fill-opacity: 0.7;
  }
  circle:not(:last-child) {
    fill: var(--card);
  }
  g:hover circle,
  .chosen circle {
    stroke: var(--accent);
    stroke-opacity: 0.45;
    stroke-width: 9;
    paint-order: stroke;
  }
</style>
