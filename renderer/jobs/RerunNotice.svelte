<!-- @component Says what concerns the reruns of a submission's jobs, and leads to them and back. -->
<script lang="ts">
  import { clustersInWords } from '../../core/study/clusters.ts';
  import type { Submission } from '../../core/study/submission.ts';
  import { plural } from '../../core/words.ts';
  import { history } from '../state/history.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import LeftResults from './left/LeftResults.svelte';
  import Whereabouts from './left/Whereabouts.svelte';
  import Transfer from './Transfer.svelte';
  import Troubles from './Troubles.svelte';

  let { submission }: { submission: Submission } = $props();

  const { reruns, jobs } = $derived(submission);
  const find = (id: number | null | undefined): Submission | undefined => history.rows.find((row) => row.id === id);
  const newest = $derived(find(reruns?.newest));
  const whole = $derived(find(submission.resubmits));
  const last = $derived(history.rows.find((row) => row.resubmits === submission.id) ?? submission);
  const { casesGone } = $derived(last.casesGone ? last : submission);
</script>

{#each history.rows.filter(({ id, state }) => reruns?.submissions.includes(id) && state !== 'forgotten') as rerun (rerun.id)}
  <Transfer submission={rerun} />
  <Troubles submission={rerun} />
  <LeftResults submission={rerun} />
  <Whereabouts submission={rerun} isRerun />
{/each}
{#if casesGone}
  {const other = $derived(last === submission ? whole : last)}
  <Notice tone="warning">
    {casesGone}
    {#snippet actions()}
      {#if other}
        <Button small onclick={() => history.show(other)}>
          {other === whole ? 'Show them all' : 'Show the rerun'}
        </Button>
      {/if}
    {/snippet}
  </Notice>
{:else if reruns}
  {const isAllWell = $derived(reruns.counts.succeeded === jobs && !reruns.unfetched)}
  <Notice tone={isAllWell ? 'good' : 'info'}>
    {plural(reruns.jobs, 'job was', 'jobs were')} run again{isAllWell
      ? ', and every run has now succeeded.'
      : '. Each is counted by its latest run.'}
    {#snippet actions()}
      {#if newest}<Button small onclick={() => history.show(newest)}>Show the rerun</Button>{/if}
    {/snippet}
  </Notice>
{:else if whole && whole.jobs > jobs && whole.reruns}
  <Notice>
    This reruns {jobs.toLocaleString('en')} of the {plural(whole.jobs, 'job')} of {clustersInWords(whole.clusters)}.
    {#snippet actions()}<Button small onclick={() => history.show(whole)}>Show them all</Button>{/snippet}
  </Notice>
{/if}
