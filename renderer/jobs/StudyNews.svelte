<!-- @component How far a study's submissions have got, and what in them needs the user. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Work } from '../../core/study/progress/outlook.ts';
  import { isOpen, type Submission } from '../../core/study/submission.ts';
  import Status from '../ui/Status.svelte';
  import AsOf from './AsOf.svelte';
  import HeldJobs from './held/HeldJobs.svelte';
  import LeftResults from './left/LeftResults.svelte';
  import RaiseNotice from './RaiseNotice.svelte';
  import { submissionLook } from './shared/states.ts';
  import StateProgress from './StateProgress.svelte';
  import Transfer from './Transfer.svelte';
  import Troubles from './Troubles.svelte';

  interface Props {
    /** The latest comes first. */
    submissions: Submission[];
    work: Work | undefined;
    counts: Snippet;
  }

  let { submissions, work, counts }: Props = $props();

  const [latest] = $derived(submissions);
  const stalest = $derived(submissions.filter(({ asOf }) => asOf !== null).sort((a, b) => a.asOf! - b.asOf!)[0]);
  // One cause, such as a full disk, stops several submissions alike.
  const isRepeated = ({ id, failure }: Submission): boolean =>
    !!failure && submissions.find((other) => other.failure?.message === failure.message)!.id !== id;
</script>

{#if work}<StateProgress {work} />{/if}
<div class="counts row wrap" role="status" aria-label="Progress">
  {@render counts()}
  {#if latest && !latest.clusters.length}<Status {...submissionLook(latest)} />{/if}
  {#if stalest}<AsOf submission={stalest} />{/if}
</div>
{#each submissions as submission (submission.id)}
  {#if submission === latest || isOpen(submission.state)}
    <Transfer {submission} />
    {#if !isRepeated(submission)}<Troubles {submission} />{/if}
    {#if submission.counts.held}<HeldJobs {submission} startsFolded />{/if}
  {/if}
  {#if submission === latest}<RaiseNotice {submission} /><LeftResults {submission} />{/if}
{/each}

<style>
  .counts {
    gap: 4px 16px;
    min-height: 28px;
  }
</style>
