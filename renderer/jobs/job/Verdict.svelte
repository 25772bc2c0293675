<!-- @component What Perch or the user made of a job after it ended: a broken rule, a mark, or a later run. -->
<script lang="ts">
  import type { Job } from '../../../core/study/submission.ts';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';
  import { jobView } from '../shared/view.svelte.ts';

  let { job }: { job: Job } = $props();
</script>

{#if jobView.hasRerun}
  {const other = $derived(jobView.openRun === 'latest' ? 'own' : 'latest')}
  <p class="row small muted">
    <span class="grow">{other === 'own' ? 'This is its latest run.' : 'This is an earlier run.'}</span>
    <Button small look="subtle" onclick={() => (jobView.openRun = other)}>
      {other === 'own' ? 'Show the earlier run' : 'Show the latest run'}
    </Button>
  </p>
{/if}
{#if job.failedBecause}
  <Notice tone="error">{job.failedBecause}, though it exited with code {job.exitCode}.</Notice>
{/if}
