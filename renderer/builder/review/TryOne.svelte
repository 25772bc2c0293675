<script lang="ts">
  import Monitor from '@lucide/svelte/icons/monitor';
  import Server from '@lucide/svelte/icons/server';
  import Square from '@lucide/svelte/icons/square';
  import { durationInWords } from '../../../core/words.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { tryOnPool } from '../../documents/submit.ts';
  import { tabs } from '../../documents/tabs.svelte.ts';
  import { perch } from '../../state/bridge.ts';
  import { history } from '../../state/history.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Field from '../../ui/Field.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Select from '../../ui/Select.svelte';
  import Output from './Output.svelte';
  import TrialResult from './TrialResult.svelte';

  let { index }: { index: number } = $props();
  const draft = useJob();
  const { trial } = draft;
  const limits = [60, 600, 3600, 28_800].map((seconds) => ({
    value: String(seconds),
    label: `for up to ${durationInWords(seconds)}`,
  }));
  const { latest: current, submission, waitsFor } = $derived(trial);

  function showWhenNew(element: HTMLElement): void {
    if (current) element.scrollIntoView({ block: 'nearest' });
  }
</script>

<Field label="Try one first" help="Run job {index} alone, to find a missing file and see how much memory it needs.">
  <div class="row wrap">
    <Button icon={Server} disabled={trial.isRunningHere || draft.sender.isBusy} onclick={() => tryOnPool(draft, index)}>
      Try on the pool
    </Button>
    <Button
      icon={Monitor}
      disabled={trial.isRunningHere || Boolean(waitsFor)}
      onclick={() => trial.here(index, (question) => tabs.ask(draft, question))}
    >
      Try here
    </Button>
    <span>
      <Select
        aria-label="Time limit on this computer"
        value={String(trial.limitSeconds)}
        options={limits}
        onvalue={(seconds) => (trial.limitSeconds = Number(seconds))}
      />
    </span>
  </div>
  {#if waitsFor}<p class="small muted">This computer is busy with a try in another tab, {waitsFor}.</p>{/if}
</Field>

{#if current?.result && trial.isOutdated}
  <p class="muted">The job has changed since its last try.</p>
{:else if current}
  {const title = $derived(`Job ${current.index}`)}
  <section class="stack" aria-label="The try" {@attach showWhenNew}>
    {#if current.result}
      <TrialResult {title} result={current.result} output={current.submission === undefined ? trial.output : ''} />
    {:else if trial.isRunningHere}
      <Notice>
        {title} is running on this computer.
        {#snippet actions()}<Button small icon={Square} onclick={() => perch.stopTrial()}>Stop</Button>{/snippet}
      </Notice>
      <Output label="Output" text={trial.output || 'Nothing printed yet.'} />
    {:else}
      <Notice tone={submission?.failure ? 'warning' : 'info'}>
        {submission?.failure?.message ??
          `${title} is ${submission?.counts.idle === 0 ? 'running on the pool' : 'waiting for a machine'}.`}
      </Notice>
    {/if}
    {#if submission}
      <span><Button look="link" onclick={() => history.show(submission)}>Show it in Jobs</Button></span>
    {/if}
  </section>
{/if}

<style>
  section {
    gap: 10px;
    scroll-margin: 16px;
  }
</style>
