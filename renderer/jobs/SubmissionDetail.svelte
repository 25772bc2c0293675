<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { canForget, latestCounts, workOf, type Submission } from '../../core/study/submission.ts';
  import { clustersInWords } from '../../core/study/clusters.ts';
  import type { Whereabouts as Places } from '../../core/study/result-files.ts';
  import { basename } from '../../core/submit/paths.ts';
  import { openAsSubmitted } from '../documents/files.ts';
  import { perch } from '../state/bridge.ts';
  import { computer } from '../state/computer.ts';
  import { history, isSameStudy } from '../state/history.svelte.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import Button from '../ui/Button.svelte';
  import MenuButton from '../ui/MenuButton.svelte';
  import Status from '../ui/Status.svelte';
  import AsOf from './AsOf.svelte';
  import CompareButton from './compare/CompareButton.svelte';
  import { entryItems } from './entries/actions.svelte.ts';
  import Note from './entries/Note.svelte';
  import HeldJobs from './held/HeldJobs.svelte';
  import QueueActions from './held/QueueActions.svelte';
  import JobsArea from './JobsArea.svelte';
  import { markingItems } from './mark-jobs.ts';
  import LeftResults from './left/LeftResults.svelte';
  import Whereabouts from './left/Whereabouts.svelte';
  import RaiseNotice from './RaiseNotice.svelte';
  import RerunNotice from './RerunNotice.svelte';
  import ResubmitButton from './ResubmitButton.svelte';
  import StateCounts from './StateCounts.svelte';
  import StateProgress from './StateProgress.svelte';
  import { submissionLook, timeInWords } from './shared/states.ts';
  import Transfer from './Transfer.svelte';
  import Troubles from './Troubles.svelte';
  import ViewSwitch from './ViewSwitch.svelte';
  import { checkWithScheduler, forget } from './ways-out.ts';

  let { submission }: { submission: Submission } = $props();

  const { id, file, state: sent } = $derived(submission);
  const studyName = $derived(
    isSameStudy(history.study, submission) ? history.study!.name : basename(file, computer.platform),
  );
  const isInPool = $derived(submission.clusters.length > 0);
  const counts = $derived(latestCounts(submission));
  const isActive = $derived(counts.idle + counts.running + counts.held > 0);
  let whereabouts: Places | undefined = $derived.by(() => void id);
  // What has made way for a rerun is no longer the job's result.
  const isHome = ({ fate }: Places['away'][number]): boolean => fate === 'rerun' && submission.reruns?.unfetched === 0;
  const isAllHome = $derived.by(() => whereabouts?.away.every(isHome) && !whereabouts.missingFolder);
  const openResults = async (): Promise<void> =>
    perch.reveal((await perch.whereabouts(submission.reruns?.newest ?? id)).folder);

  const openInBuilder = async (): Promise<void> => openAsSubmitted(file, await perch.submissionText(id));

  const checking = {
    label: 'Check with the scheduler',
    hint: 'If a job seems stuck in the wrong state',
    run: () => attempt(() => checkWithScheduler(id)),
  };
  const forgetting = {
    label: 'Forget it',
    hint: 'If it is gone for good',
    run: () => attempt(() => forget(submission)),
  };
  const more = $derived([
    ...(submission.isImported ? [] : [checking]),
    { label: 'Open in the builder', hint: 'The text as it was submitted', run: () => attempt(openInBuilder) },
    ...(canForget(submission) ? [forgetting] : []),
  ]);
</script>

<header class="row wrap">
  <div class="title grow">
    <h1 class="truncate" title={file}>{studyName}{submission.name && `: ${submission.name}`}</h1>
    <p class="small muted truncate" title="HTCondor numbers each submission, and calls it a cluster">
      No. {id} · {timeInWords(submission.createdAt)} · {submission.connection}
      {isInPool ? `· ${clustersInWords(submission.clusters)}` : ''}
    </p>
  </div>
  <div class="row wrap">
    <Button icon={FolderOpen} onclick={() => attempt(openResults)}>Open results</Button>
    {#if submission.isImported}
      <!-- It ran in a colleague's pool, from their folder. -->
      <Button look="primary" onclick={() => history.open(id, true)}>Run it from the study</Button>
    {:else}
      <ResubmitButton {submission} />
    {/if}
    <MenuButton
      icon={Ellipsis}
      label="More actions"
      items={[...markingItems(id), ...more, ...entryItems(submission)]}
    />
  </div>
</header>
<Note listed={submission} />

{#if isInPool}<StateProgress work={workOf(submission)} />{/if}
<div class="counts row wrap" role="status" aria-label="Progress">
  {#if isInPool}<StateCounts {submission} />{:else}<Status {...submissionLook(submission)} />{/if}
  {#if sent === 'finished' && !isActive && isAllHome}<span class="muted">Results are beside the submit file</span>{/if}
  <AsOf {submission} />
</div>

<Transfer {submission} />
<Troubles {submission} />
{#if counts.held}{#key id}<HeldJobs {submission} />{/key}{/if}
{#key id}<RaiseNotice {submission} />{/key}
<RerunNotice {submission} />
{#key id}<LeftResults {submission} />{/key}
{#key id}<Whereabouts {submission} bind:whereabouts />{/key}
{#if isInPool}
  <!-- A row of their own, so that selecting a job does not move the table under the pointer. -->
  <div class="tools row">
    <ViewSwitch />
    <CompareButton submission={id} />
    {#if isActive}<QueueActions {submission} />{/if}
  </div>
  {#key id}<JobsArea {submission} />{/key}
{/if}

<style>
  .title {
    min-width: 140px;
  }
  .counts {
    gap: 4px 16px;
  }
  .tools {
    margin-bottom: -6px;
  }
</style>
