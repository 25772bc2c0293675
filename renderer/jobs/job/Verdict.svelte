<!-- @component What Perch or the user made of a job after it ended: a broken rule, a mark, or a later run. -->
<script lang="ts">
  import type { Job } from '../../../core/api/submissions.ts';
  import { history } from '../../state/history.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';

  let { job }: { job: Job } = $props();

  const later = $derived(history.rows.find(({ id }) => id === job.rerun?.submission));
</script>

{#if job.rerun}
  <Notice>
    This is an earlier run. It was run again as {job.rerun.id ?? 'a new job'}.
    {#snippet actions()}
      {#if later}<Button small onclick={() => history.show(later)}>Show that run</Button>{/if}
    {/snippet}
  </Notice>
{/if}
{#if job.failedBecause}
  <Notice tone="error">{job.failedBecause}, though it exited with code {job.exitCode}.</Notice>
{/if}
