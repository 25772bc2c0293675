<!-- @component The end of what a job has written: live while it runs, and as it came back afterwards. -->
<script lang="ts">
  import FileText from '@lucide/svelte/icons/file-text';
  import Pick from '@lucide/svelte/icons/mouse-pointer-click';
  import Radio from '@lucide/svelte/icons/radio';
  import type { ResultFile } from '../../../core/study/result-files.ts';
  import type { Job, Submission } from '../../../core/study/submission.ts';
  import type { ResultSource } from '../../../core/api/values.ts';
  import type { JobOutput, JobSetup } from '../../../core/api/watch.ts';
  import { toFailure } from '../../../core/errors.ts';
  import { perch } from '../../state/bridge.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Choice from '../../ui/Choice.svelte';
  import Combobox from '../../ui/Combobox.svelte';
  import FailureText from '../../ui/FailureText.svelte';
  import MenuButton from '../../ui/MenuButton.svelte';
  import Status from '../../ui/Status.svelte';
  import { filesMoved } from '../shared/moves.svelte.ts';
  import { jobView } from '../shared/view.svelte.ts';
  import { pickValue } from '../values/picking.ts';
  import { follow } from './follow.ts';
  import JobFiles from './JobFiles.svelte';
  import ValuePlot from './ValuePlot.svelte';

  interface Props {
    submission: Submission;
    job: Job;
    setup: JobSetup;
    returned: ResultFile[];
  }

  let { submission, job, setup, returned }: Props = $props();

  const NAMES_OFFERED = 100;

  const options = [
    { value: 'stdout', label: 'Output' },
    { value: 'stderr', label: 'Errors' },
    { value: 'file', label: 'File' },
    { value: 'plot', label: 'Plot' },
    { value: 'list', label: 'Results' },
  ] as const;

  let isListShown = $state(false);
  const isPlotShown = $derived(!isListShown && jobView.plotted !== undefined);
  const isTextShown = $derived(!isListShown && !isPlotShown);
  const named = $derived(setup.files);
  const came = $derived(returned.flatMap(({ name }) => name || []));
  // Those that it names come first, so that the file on show stays when the job ends.
  const files = $derived(came.length ? [...new Set([...named.filter((name) => came.includes(name)), ...came])] : named);
  const { id, unfetched } = $derived(submission);
  const { proc, state: jobState, attempts } = $derived(job);
  /** Changes when there may be something new to read, other than from a running job. */
  const moment = $derived(`${proc} ${jobState} ${attempts} ${jobState === 'running' || unfetched}`);
  let hasErrors = $derived(Boolean(moment) && (jobState === 'failed' || jobState === 'held'));
  const kind = $derived(jobView.outputKind ?? (hasErrors ? 'stderr' : 'stdout'));
  const file = $derived(jobView.outputFile || (files[0] ?? ''));
  const subject = $derived(`${proc} ${kind} ${kind === 'file' ? file : ''}`);
  let output = $derived.by<JobOutput | undefined>(() => void subject);

  $effect(() => {
    void moment;
    if (jobState !== 'running') filesMoved();
    if (!isTextShown) return;
    const source = kind === 'file' ? { file } : kind;
    const request = { submission: id, proc, source };
    const failed = (error: unknown): JobOutput => {
      const { message, detail } = toFailure(error);
      return { absent: message, detail };
    };
    const ask = (): Promise<JobOutput> => perch.jobOutput(request).catch(failed);
    return follow(ask, jobState === 'running', (latest) => {
      // Many programs print their errors with the rest.
      if (!jobView.outputKind && kind === 'stderr' && !('text' in latest && latest.text.trim())) hasErrors = false;
      else output = latest;
    });
  });

  const suggest = (typed: string): { text: string }[] =>
    files
      .filter((name) => name.toLowerCase().includes(typed.toLowerCase()))
      .slice(0, NAMES_OFFERED)
      .map((text) => ({ text }));

  function choose(value: (typeof options)[number]['value']): void {
    isListShown = value === 'list';
    jobView.plotted = value === 'plot' ? '' : undefined;
    if (value !== 'list' && value !== 'plot') jobView.outputKind = value;
  }

  const resultName = $derived({ stdout: 'output', stderr: 'error', file }[kind]);
  /** Without a line that the job is still writing. */
  const text = $derived(
    output && 'text' in output ? (output.isLive ? output.text.replace(/.*$/, '') : output.text) : '',
  );
  const pick = (resultName?: string, liveText?: string): Promise<void> =>
    pickValue({ file: submission.file, run: { submission: id, proc }, resultName, liveText });
  let progressSource: Required<ResultSource> | undefined = $state.raw();
  const picks = $derived([
    {
      label: 'Pick a value…',
      hint: 'For the table, and to plot as the job runs',
      run: () => pick(resultName, jobState === 'running' ? text : undefined),
    },
    {
      label: 'Pick the progress number…',
      hint: 'For the bar and the finish time',
      run: () => (progressSource = { run: { submission: id, proc }, name: resultName, liveText: text }),
    },
  ]);

  function open({ name }: ResultFile): void {
    jobView.outputFile = name;
    choose('file');
  }
</script>

<div class="output stack">
  <div class="row wrap snug">
    <Choice
      label="What to show"
      segmented
      value={isListShown ? 'list' : isPlotShown ? 'plot' : kind}
      {options}
      onvalue={choose}
    />
    <div class={['grow', { name: kind === 'file' && isTextShown }]}>
      {#if kind === 'file' && isTextShown}
        <Combobox
          aria-label="File name"
          placeholder="residuals.txt"
          value={file}
          {suggest}
          onpick={({ text }) => (jobView.outputFile = text)}
          ontext={(text) => (jobView.outputFile = text)}
        />
      {/if}
    </div>
    {#if output && isTextShown}
      {const { path } = $derived(output)}
      {#if 'text' in output && output.isLive}<Status icon={Radio} word="Live" tone="accent" />{/if}
      {#if text.trim()}<MenuButton small icon={Pick} items={picks}>Pick</MenuButton>{/if}
      {#if path}
        <Button
          look="subtle"
          small
          icon={FileText}
          label="Show in folder"
          onclick={() => attempt(() => perch.reveal(path))}
        />
      {/if}
    {/if}
  </div>
  {#if isListShown}
    <JobFiles files={returned} onopen={open} onpick={({ name }) => pick(name)} />
  {:else if isPlotShown && setup.values.length}
    <ValuePlot {submission} {job} names={setup.values} {moment} />
  {:else if isPlotShown}
    <p class="muted">To plot a number such as a residual, open Output or File and choose Pick, then “Pick a value”.</p>
  {:else}
    {#key subject}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
      <div class="scroller" role="region" aria-label="Job output" tabindex="0">
        <div class="content">
          {#if !output}
            <p class="muted">{jobState === 'running' ? 'Asking the machine…' : ''}</p>
          {:else if 'absent' in output}
            <div class="muted"><FailureText message={output.absent} detail={output.detail} /></div>
          {:else if output.text}
            {#if output.isCut}<p class="small muted">Only the end is shown.</p>{/if}
            <pre>{output.text}</pre>
          {:else}
            <p class="muted">
              {output.isLive ? 'Nothing yet. Programs often save up what they print.' : 'It is empty.'}
            </p>
          {/if}
        </div>
      </div>
    {/key}
  {/if}
</div>

{#if progressSource}
  {#await import('./ProgressDialog.svelte') then { default: ProgressDialog }}
    <ProgressDialog
      file={submission.file}
      source={progressSource}
      hasRule={setup.hasProgress}
      onclose={() => (progressSource = undefined)}
    />
  {/await}
{/if}

<style>
  .output {
    --control-height: 30px;
    flex: 1 0 130px;
    gap: 6px;
    font-size: 13px;
  }
  .output:has(:global([role='application'])) {
    flex-basis: 230px;
  }
  .output :global(.segments label) {
    padding-inline: 8px;
  }
  .name {
    min-width: 110px;
  }
  /* Reversed, it starts at the end and stays there as text is added, unless the user has scrolled up. */
  .scroller {
    display: flex;
    flex: 1;
    flex-direction: column-reverse;
    overflow: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--backdrop);
    contain: size;
  }
  .content {
    flex: 1 0 auto;
    padding: 6px 10px;
  }
  pre {
    line-height: 17px;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
