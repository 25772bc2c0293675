<!-- @component Says that what is shown is not live, and offers to make it so. -->
<script lang="ts">
  import type { Submission } from '../../core/study/submission.ts';
  import { perch } from '../state/bridge.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import Button from '../ui/Button.svelte';
  import { timeInWords } from './shared/states.ts';

  let { submission }: { submission: Submission } = $props();

  const { id, asOf, failure } = $derived(submission);
  let loggingInFor: number | undefined = $state();

  async function logIn(): Promise<void> {
    if (loggingInFor === id) return;
    loggingInFor = id;
    await attempt(() => perch.catchUp(id));
    loggingInFor = undefined;
  }
</script>

{#if asOf !== null}
  <span class="row">
    <b class="text-warning">as of {timeInWords(asOf)}</b>
    {#if failure?.code !== 'folder-missing' && failure?.code !== 'record-unreadable'}
      <Button small look="primary" aria-disabled={loggingInFor === id} onclick={logIn}>Log in</Button>
    {/if}
  </span>
{/if}
