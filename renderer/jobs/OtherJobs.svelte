<!-- @component The user's jobs in the queue that this Perch does not follow. -->
<script lang="ts">
  import Inbox from '@lucide/svelte/icons/inbox';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import { untrack } from 'svelte';
  import { MOST_OTHER_JOBS, type OtherJob, type OtherJobsAction } from '../../core/api/history.ts';
  import type { JobState } from '../../core/study/submission.ts';
  import { actionsDone } from '../../core/study/holds/amounts.ts';
  import { plural } from '../../core/words.ts';
  import { perch } from '../state/bridge.ts';
  import { attempt, notices } from '../state/notices.svelte.ts';
  import { questions } from '../state/question.svelte.ts';
  import Button from '../ui/Button.svelte';
  import DataTable, { type Column } from '../ui/DataTable.svelte';
  import EmptyState from '../ui/EmptyState.svelte';
  import Status from '../ui/Status.svelte';
  import { jobLooks, timeInWords } from './shared/states.ts';

  let { connection }: { connection: string } = $props();

  const columns: Column[] = [
    { name: 'id', label: 'Job', width: 76 },
    { name: 'name', label: 'Name', width: 120, grow: 2 },
    { name: 'state', label: 'State', width: 110 },
    { name: 'submitted', label: 'Submitted', width: 110, grow: 1 },
    { name: 'note', label: 'Machine, or why it is held', width: 160, grow: 3 },
  ];
  const actions: { action: OtherJobsAction['action']; label: string; states: JobState[] }[] = [
    { action: 'hold', label: 'Hold', states: ['idle', 'running'] },
    { action: 'release', label: 'Release', states: ['held'] },
    { action: 'remove', label: 'Remove', states: ['idle', 'running', 'held', 'succeeded', 'failed'] },
  ];

  let answer: { jobs: OtherJob[]; at: number } | undefined = $state.raw();
  let selected: string[] = $state.raw([]);
  let isAsking = $state(false);
  const chosen = $derived(new Set(selected));

  async function refresh(): Promise<void> {
    isAsking = true;
    const jobs = await attempt(() => perch.listOtherJobs(connection));
    isAsking = false;
    if (jobs) answer = { jobs, at: Date.now() };
  }

  async function act(action: OtherJobsAction['action'], jobs: OtherJob[]): Promise<void> {
    const question = { title: `Remove ${plural(jobs.length, 'job')}?`, text: 'A running job loses its work so far.' };
    if (action === 'remove' && !(await questions.ask({ ...question, answers: ['Remove'] }))) return;
    const changed = await attempt(() => perch.actOnOtherJobs({ connection, action, jobs }));
    if (changed !== undefined) notices.show(actionsDone(action, changed), changed ? 'good' : 'info');
    await refresh();
  }

  function textOf(job: OtherJob, column: string): string {
    if (column === 'submitted') return timeInWords(job.submittedAt);
    return column === 'note' ? (job.holdReason ?? job.machine ?? '') : job[column as 'id' | 'name'];
  }

  $effect(() => void untrack(refresh));
</script>

<header class="row wrap">
  <div class="grow">
    <h1>Submitted elsewhere</h1>
    <p class="small muted" role="status">
      {#if isAsking}Asking {connection}…{:else if answer}
        {answer.jobs.length < MOST_OTHER_JOBS ? '' : 'The first'}
        {plural(answer.jobs.length, 'job')} of yours on {connection} at {timeInWords(answer.at)}
      {/if}
    </p>
  </div>
  <div class="row wrap">
    {#each answer?.jobs.length ? actions : [] as { action, label, states } (action)}
      {const jobs = $derived(answer!.jobs.filter(({ id, state }) => chosen.has(id) && states.includes(state)))}
      <Button disabled={!jobs.length} onclick={() => act(action, jobs)}>{label}</Button>
    {/each}
    <Button icon={RefreshCw} disabled={isAsking} onclick={refresh}>Refresh</Button>
  </div>
</header>

{#if answer?.jobs.length}
  <div class="table card frame">
    <DataTable
      label="Jobs submitted elsewhere"
      {columns}
      count={answer.jobs.length}
      load={async (offset, limit) => answer!.jobs.slice(offset, offset + limit)}
      keyOf={(job) => job.id}
      multiple
      bind:selected
    >
      {#snippet cell(job, column)}
        {#if column === 'state'}<Status {...jobLooks[job.state]} />
        {:else}<span title={textOf(job, column)}>{textOf(job, column)}</span>{/if}
      {/snippet}
    </DataTable>
  </div>
{:else if answer}
  <EmptyState icon={Inbox} title="No other jobs in the queue">
    <p class="muted">Jobs that you submit with condor_submit, or from another computer, are listed here.</p>
  </EmptyState>
{/if}

<style>
  header > .grow {
    flex-basis: 240px;
  }
  .table {
    flex: 1;
    min-height: 160px;
  }
</style>
