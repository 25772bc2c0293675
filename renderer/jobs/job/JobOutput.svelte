<!-- @component The end of what a job has written: live while it runs, and as it came back afterwards. -->
<script lang="ts">
  import FileText from '@lucide/svelte/icons/file-text';
  import Radio from '@lucide/svelte/icons/radio';
  import type { ResultFile } from '../../../core/study/result-files.ts';
  import type { Job, Submission } from '../../../core/study/submission.ts';
  import type { JobOutput } from '../../../core/api/watch.ts';
  import { perch } from '../../state/bridge.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Choice from '../../ui/Choice.svelte';
  import Combobox from '../../ui/Combobox.svelte';
  import FailureText from '../../ui/FailureText.svelte';
  import Status from '../../ui/Status.svelte';
  import { filesMoved } from '../shared/moves.svelte.ts';
  import { jobView } from '../shared/view.svelte.ts';
  import { followOutput } from './follow-output.ts';
  import JobFiles from './JobFiles.svelte';

  interface Props {
    submission: Submission;
    job: Job;
    /** The results that it names, and those that have come back. */
    named: string[];
    returned: ResultFile[];
  }

  let { submission, job, named, returned }: Props = $props();

  const NAMES_OFFERED = 100;

  const options = [
    { value: 'stdout', label: 'Output' },
    { value: 'stderr', label: 'Errors' },
    { value: 'file', label: 'File' },
    { value: 'list', label: 'Results' },
  ] as const;

  let isListShown = $state(false);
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
  let output: JobOutput | undefined = $derived.by(() => void subject);

  $effect(() => {
    void moment;
    if (jobState !== 'running') filesMoved();
    if (isListShown) return;
    const source = kind === 'file' ? { file } : kind;
    return followOutput({ submission: id, proc, source }, jobState === 'running', (latest) => {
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
    if (value !== 'list') jobView.outputKind = value;
  }

  function open({ name }: ResultFile): void {
    jobView.outputFile = name;
    choose('file');
  }
</script>

<div class="output stack">
  <div class="row">
    <Choice label="What to show" segmented value={isListShown ? 'list' : kind} {options} onvalue={choose} />
    <div class="grow">
      {#if kind === 'file' && !isListShown}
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
    {#if output && !isListShown}
      {const { path } = $derived(output)}
      {#if 'text' in output && output.isLive}<Status icon={Radio} word="Live" tone="accent" />{/if}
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
  {#if isListShown}<JobFiles files={returned} onopen={open} />{:else}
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
    {/key}{/if}
</div>

<style>
  .output {
    --control-height: 30px;
    flex: 1 0 130px;
    gap: 6px;
    font-size: 13px;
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
