<script lang="ts">
  import { latestCounts, type Job, type Submission } from '../../core/study/submission.ts';
  import { perch } from '../state/bridge.ts';
  import { history } from '../state/history.svelte.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import DataTable, { type Column } from '../ui/DataTable.svelte';
  import Status from '../ui/Status.svelte';
  import { outcomeInWords, runTimeInWords } from './shared/job-words.ts';
  import { jobLooks } from './shared/states.ts';
  import { jobView } from './shared/view.svelte.ts';

  let { submission, isNarrow }: { submission: Submission; isNarrow: boolean } = $props();

  const columns: Column[] = [
    { name: 'id', label: 'Job', width: 80 },
    { name: 'label', label: 'Run', width: 90, grow: 2 },
    { name: 'state', label: 'State', width: 116 },
    { name: 'machine', label: 'Machine', width: 170, grow: 1 },
    { name: 'time', label: 'Time', width: 96, numeric: true },
    { name: 'outcome', label: 'Outcome', width: 140, grow: 3 },
  ];

  function textOf(job: Job, column: string): string {
    const latest = job.rerun ? { ...job, failedBecause: undefined, ...job.rerun, id: job.id } : job;
    if (column === 'time') return runTimeInWords(latest);
    if (column === 'outcome') {
      const rerun = job.rerun && `Run again as ${job.rerun.id ?? 'a new job'}`;
      return [outcomeInWords(latest), rerun].filter(Boolean).join(' · ');
    }
    return latest[column as 'id' | 'label' | 'machine'] ?? '';
  }
</script>

<DataTable
  label="Jobs"
  columns={isNarrow ? columns.slice(0, 3) : columns}
  count={jobView.onlyState ? latestCounts(submission)[jobView.onlyState] : submission.jobs}
  load={(offset, limit) => perch.listJobs({ submission: submission.id, offset, limit, state: jobView.onlyState })}
  keyOf={(job) => job.proc}
  multiple
  bind:selected={history.chosenJobs}
  onopen={(job) => attempt(() => perch.reveal(job.resultsFolder))}
>
  {#snippet cell(job, column)}
    {#if column === 'state'}
      <Status {...jobLooks[(job.rerun ?? job).state]} />
    {:else}
      <span title={textOf(job, column)}>{textOf(job, column)}</span>
    {/if}
  {/snippet}
</DataTable>
