<!-- @component A value as the job printed it, reading by reading and attempt by attempt. -->
<script lang="ts">
  import Radio from '@lucide/svelte/icons/radio';
  import type { JobCurve } from '../../../core/api/watch.ts';
  import { toFailure } from '../../../core/errors.ts';
  import { curveOf } from '../../../core/study/progress/curve.ts';
  import type { Job, Submission } from '../../../core/study/submission.ts';
  import { plural } from '../../../core/words.ts';
  import { perch } from '../../state/bridge.ts';
  import Checkbox from '../../ui/Checkbox.svelte';
  import Plot from '../../ui/Plot.svelte';
  import type { Figure, Point } from '../../ui/plot/figure.ts';
  import Select from '../../ui/Select.svelte';
  import Status from '../../ui/Status.svelte';
  import PictureButtons from '../plot/PictureButtons.svelte';
  import { jobView } from '../shared/view.svelte.ts';
  import { follow } from './follow.ts';

  interface Props {
    submission: Submission;
    job: Job;
    names: string[];
    /** It changes when there may be something new to read, other than from a running job. */
    moment: string;
  }

  let { submission, job, names, moment }: Props = $props();

  const { id } = $derived(submission);
  const { proc, state: jobState } = $derived(job);
  const value = $derived(names.find((name) => name === jobView.plotted) ?? names.at(-1)!);
  const subject = $derived(`${proc} ${value}`);
  let shown = $derived.by<JobCurve | undefined>(() => void subject);
  let wantsLog = $derived.by<boolean | undefined>(() => void value);

  $effect(() => {
    void moment;
    const request = { submission: id, proc, value };
    const failed = (error: unknown): JobCurve => ({
      curve: shown?.curve ?? curveOf([], false),
      isLive: false,
      note: toFailure(error).message,
    });
    return follow(
      () => perch.jobCurve(request).catch(failed),
      jobState === 'running',
      (latest) => (shown = latest),
    );
  });

  const curve = $derived(shown?.curve ?? curveOf([], false));
  const isLog = $derived(wantsLog ?? !curve.notPositive);
  const figure: Figure = $derived({
    x: { name: 'Reading', isWhole: true },
    y: { name: value, isLog },
    series: curve.attempts.map(({ attempt, x, y }) => ({
      name: `Attempt ${attempt}`,
      x,
      y: isLog ? y.map((each) => (each > 0 ? each : NaN)) : y,
      isCurve: true,
    })),
    rules: [
      ...curve.gaps.map((at) => ({ axis: 'x' as const, value: at, label: curve.gaps.length > 3 ? '' : 'Gap' })),
      ...curve.restarts.map(({ at }) => ({ axis: 'x' as const, value: at, label: 'Restart' })),
    ],
  });
  const remarks = $derived(
    [
      curve.gaps.length &&
        `${plural(curve.gaps.length, 'gap')}, where the job wrote more than Perch could see or keep.`,
      curve.notNumbers && `Left out: ${plural(curve.notNumbers, 'reading')} with no number, such as NaN.`,
      isLog && curve.notPositive && `Left out: ${plural(curve.notPositive, 'reading')} of zero or less.`,
    ]
      .filter(Boolean)
      .join(' '),
  );
  const last = $derived(Number.isNaN(curve.last) ? 'no number' : curve.last);

  function describe({ series, at }: Point): string {
    const { attempt, x, y } = curve.attempts[series]!;
    return `${value}: ${y[at]}\nReading ${x[at]}${job.attempts > 1 ? `, attempt ${attempt}` : ''}`;
  }

  let plot: Plot | undefined = $state();
</script>

<section class="stack tight" aria-label="Plot of a value">
  <div class="row">
    <Select
      aria-label="Value"
      {value}
      options={names.map((name) => ({ value: name, label: name }))}
      onvalue={(name) => (jobView.plotted = name)}
    />
    <Checkbox checked={isLog} onvalue={(isOn) => (wantsLog = isOn)}>Log</Checkbox>
    <span class="grow truncate muted figures">{curve.readings ? `Last: ${last}` : ''}</span>
    {#if shown?.isLive}<Status icon={Radio} word="Live" tone="accent" />{/if}
    <PictureButtons
      picture={() => plot!.picture(remarks)}
      name="{value} of {job.label}"
      folder={job.resultsFolder}
      disabled={!curve.readings}
    />
  </div>
  {#if curve.readings}
    {#key subject}
      <Plot
        bind:this={plot}
        {figure}
        label="{value}: {plural(curve.readings, 'reading')}, the last {last}"
        {describe}
      />
    {/key}
    {#if shown?.note || remarks}<p class="small muted">{shown?.note} {remarks}</p>{/if}
  {:else if shown}
    <p class="nothing muted">{shown.note ?? `No line has ${value}${shown.isLive ? ' yet' : ''}.`}</p>
  {:else if jobState === 'running'}
    <p class="nothing muted">Asking the machine…</p>
  {/if}
</section>

<style>
  section {
    --control-height: 26px;
    flex: 1 0 190px;
  }
  section :global(select) {
    max-width: 130px;
    padding-block: 1px;
  }
  .nothing {
    margin: auto;
  }
</style>
