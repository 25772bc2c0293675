<!-- @component One result: its run, row, machine, times, command and inputs, and the ways to them. -->
<script lang="ts">
  import { inputNote } from '../../../core/study/provenance/two-runs.ts';
  import { originNote, type Origin } from '../../../core/study/origin.ts';
  import { perch } from '../../state/bridge.ts';
  import { history } from '../../state/history.svelte.ts';
  import { latestAnswer } from '../../state/latest.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Status from '../../ui/Status.svelte';
  import { outcomeInWords } from '../shared/job-words.ts';
  import { momentInWords, ranInWords } from '../shared/run-words.ts';
  import { jobLooks } from '../shared/states.ts';
  import { jobView } from '../shared/view.svelte.ts';

  let { origin, onleave }: { origin: Origin; onleave?: () => void } = $props();

  const { submission, proc, path, state: fileState } = $derived(origin);
  const answer = latestAnswer(async () => {
    const run = proc === null ? undefined : { submission, proc };
    if (!run) return undefined;
    const [facts, runs] = await Promise.all([perch.runFacts(run), perch.runsOfCase(run)]);
    return { facts, later: runs.find((each) => each.submission > submission) };
  });

  async function showRun(): Promise<void> {
    await history.reveal(submission, proc ?? undefined);
    // The pane would show its rerun, which did not make this file.
    if (jobView.openRun === 'latest') jobView.openRun = 'own';
    onleave?.();
  }

  async function showStudy(): Promise<void> {
    await history.open(submission, true);
    onleave?.();
  }
</script>

<section class="stack" aria-label="Where it came from">
  <dl>
    <dt>Run</dt>
    <dd><b>{origin.label}</b> of {origin.study}, submission {submission} ({momentInWords(origin.submittedAt)})</dd>
    {#if answer.value}
      {const { facts, later } = $derived(answer.value)}
      <dt>Outcome</dt>
      <dd>
        <Status {...jobLooks[facts.job.state]} />
        {facts.job.state === 'succeeded' ? '' : outcomeInWords(facts.job)}
        {#if later}<div class="text-warning">This case has run again since, in submission {later.submission}.</div>{/if}
      </dd>
      {#if facts.row.length}
        <dt>Row</dt>
        <dd>{facts.row.map(([column, cell]) => `${column} = ${cell}`).join(', ')}</dd>
      {/if}
      <dt>Machine</dt>
      <dd>{facts.job.machine ?? 'None yet'}, as job {facts.job.id} on {facts.connection}</dd>
      <dt>Ran</dt>
      <dd>{ranInWords(facts)}</dd>
      <dt>Command</dt>
      <dd class="mono">{facts.command || 'Not recorded'}</dd>
      <dt>Inputs</dt>
      <dd>
        {#each facts.inputs as input, index (index)}
          <div>
            {input.path} <span class={input.isAsToday === false ? 'text-warning' : 'muted'}>{inputNote(input)}</span>
          </div>
        {:else}
          {facts.isRecorded ? 'None were sent' : 'Not recorded'}
        {/each}
        {#if facts.moreInputs}<div>and {facts.moreInputs.toLocaleString('en')} more</div>{/if}
      </dd>
    {/if}
    <dt>Result</dt>
    <dd>
      {path ?? origin.home}
      {#if fileState !== 'intact'}<div class="text-warning">{originNote(origin)}</div>{/if}
    </dd>
  </dl>
  <div class="row wrap">
    <Button onclick={showRun}>{proc === null ? 'Show the submission' : 'Show the run'}</Button>
    <Button onclick={showStudy}>Show the study</Button>
    {#if path && fileState !== 'gone'}
      <Button onclick={() => attempt(() => perch.reveal(path))}>Show in its folder</Button>
    {/if}
  </div>
</section>

<style>
  section {
    gap: 14px;
  }
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 6px 20px;
    align-items: baseline;
    overflow-wrap: anywhere;
  }
  dt {
    color: var(--muted);
    overflow-wrap: normal;
  }
</style>
