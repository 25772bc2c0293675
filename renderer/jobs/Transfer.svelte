<!-- @component A submission's files on their way, or its results waiting after Cancel. -->
<script lang="ts">
  import type { Submission } from '../../core/study/submission.ts';
  import { transferInWords } from '../../core/api/submissions.ts';
  import { plural } from '../../core/words.ts';
  import { perch } from '../state/bridge.ts';
  import { history } from '../state/history.svelte.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import CancelTransfer from './CancelTransfer.svelte';

  const BRIEF_BYTES = 10 * 2 ** 20;

  let { submission }: { submission: Submission } = $props();

  const { id, fetchPaused, unfetched, state: sent } = $derived(submission);
  const transfer = $derived(history.transfers.get(id));
  // A sweep's small results would make the table jump at each job's end.
  const isBrief = $derived(transfer?.direction === 'down' && transfer.bytes < BRIEF_BYTES && !transfer.bytesPerSecond);
</script>

{#if transfer && !isBrief}
  {const label = $derived(transfer.direction === 'up' ? 'Sending files' : 'Fetching results')}
  <div class="transfer row roomy figures">
    <progress aria-label={label} value={transfer.bytesDone} max={transfer.bytes}></progress>
    <span class="small muted truncate grow">{transferInWords(transfer)}</span>
    <CancelTransfer {transfer} small />
  </div>
{:else if fetchPaused && sent === 'submitted'}
  <Notice>
    You stopped fetching.
    {unfetched ? `The results of ${plural(unfetched, 'job')}` : 'Results'} wait on the access point.
    {#snippet actions()}
      <Button small onclick={() => attempt(() => perch.resumeFetching(id))}>Resume fetching</Button>
    {/snippet}
  </Notice>
{/if}

<style>
  progress {
    flex: 0 1 200px;
    height: 6px;
    overflow: hidden;
    border-radius: 3px;
    appearance: none;
    forced-color-adjust: none;
  }
  progress::-webkit-progress-bar {
    background: var(--line);
  }
  progress::-webkit-progress-value {
    background: var(--accent);
  }
</style>
