<!-- @component Names the results of earlier runs that Submit would leave out of the folders that it sends. -->
<script lang="ts">
  import { leftOutInWords } from '../../../core/study/plan/left-words.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { submit } from '../../documents/submit.ts';
  import { perch } from '../../state/bridge.ts';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';
  import { plannedAnswer } from './planned.ts';

  const draft = useJob();
  // What keeps it from being planned is reported with the job's other faults.
  const answer = plannedAnswer(
    () => 0,
    (job) => perch.leftOutResults(job).catch(() => []),
  );
  const names = $derived(answer.value ?? []);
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
