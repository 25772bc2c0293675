<!-- @component Names the results of earlier runs that Submit would leave out of the folders that it sends. -->
<script lang="ts">
  import { leftOutInWords } from '../../../core/plan/left-words.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { submit } from '../../documents/submit.ts';
  import { perch } from '../../state/bridge.ts';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';

  const draft = useJob();
  const PAUSE_MS = 300;
  let names: string[] = $state.raw([]);

  $effect(() => {
    // A new analysis may mean that files have changed.
    void draft.analysis.result;
    const job = draft.trial.chosenJob(0);
    let isWanted = true;
    const timer = setTimeout(async () => {
      // What keeps it from being planned is reported with the job's other faults.
      const found = await perch.leftOutResults(job).catch(() => []);
      if (isWanted) names = found;
    }, PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  });
</script>

{#if names.length}
  <Notice tone="warning">
    <span title={names.slice(0, 40).join('\n')}>{leftOutInWords(names)}</span>
    {#snippet actions()}
      <Button small onclick={() => submit(draft, { continueFromResults: true })}>
        Send {names[1] ? 'them' : 'it'} and submit
      </Button>
    {/snippet}
  </Notice>
{/if}
