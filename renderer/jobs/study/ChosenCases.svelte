<!-- @component The line under a study's table. It tells of the selected cases, and acts on them. -->
<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import type { Run } from '../../../core/study/standing.ts';
  import type { TableRow, TableSummary } from '../../../core/study/table/table.ts';
  import { plural } from '../../../core/words.ts';
  import { perch } from '../../state/bridge.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import { submitting } from '../../state/submitting.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import { comparing } from '../shared/comparing.svelte.ts';
  import { copyRows, runChosen } from './actions.ts';
  import type { StudyTable } from './table.svelte.ts';

  let {
    table,
    summary,
    showsJob = $bindable(),
  }: { table: StudyTable; summary: TableSummary; showsJob: boolean } = $props();

  const count = $derived(table.chosen?.count ?? 0);
  const first = $derived(table.chosen?.first ?? []);
  const only = $derived(count === 1 ? first[0] : undefined);
  const runs = $derived(first.flatMap(({ run }): Run[] => (run ? [run] : [])));
  const rows = $derived(table.shown?.rows ?? summary.cases);

  /** What its cells leave out, for those who don't use a pointer. */
  function detailsOf({ cells }: TableRow): string {
    const exact = summary.columns.flatMap(({ id, name }) => (cells[id]?.exact ? `${name} = ${cells[id].exact}` : []));
    return [cells.note?.text, ...exact].filter(Boolean).join(' · ');
  }
</script>

<div class="chosen row wrap compact" role="group" aria-label="Selected cases">
  <p class="grow" role="status">
    {#if table.shown?.problem}
      <span class="text-danger">{table.shown.problem}</span>
    {:else if only}
      <b>{only.name}</b> <span title={detailsOf(only)}>{detailsOf(only)}</span>
    {:else if count}
      <b>{plural(count, 'case')} selected</b>
    {:else if rows < summary.cases}
      {rows ? `${rows.toLocaleString('en')} of` : 'None of the'}
      {plural(summary.cases, 'case')}
    {:else if !summary.rules.length && summary.counts.succeeded}
      Next, add a value: point at a number in one case’s results, and Perch reads it from all.
    {:else}
      <span class="muted">
        {plural(summary.cases, 'case')}.
        {summary.isReading ? 'Reading their values…' : 'Select some to see their files, run them or compare them.'}
      </span>
    {/if}
  </p>
  {#if rows < summary.cases}
    <Button small look="link" onclick={() => table.change({ filter: '', state: undefined })}>Show all</Button>
  {/if}
  <div class="row wrap snug">
    {#if only?.run}
      <Button small aria-expanded={showsJob} onclick={() => (showsJob = !showsJob)}>Output and files</Button>
    {/if}
    {#if count}
      <Button small aria-disabled={submitting.isBusy} onclick={() => attempt(() => runChosen(table))}>
        {runs.length ? 'Run again' : 'Run'}
      </Button>
      {#if count === runs.length}
        <Button small onclick={() => comparing.open(runs[0]!, runs[1])}>{only ? 'Compare its runs' : 'Compare'}</Button>
      {/if}
      {#if only?.run}
        <Button
          small
          icon={FolderOpen}
          label="Open the case’s folder"
          onclick={() => attempt(() => perch.reveal(only.folder))}
        />
      {/if}
      <Button small icon={Copy} label="Copy the rows" onclick={() => attempt(() => copyRows(table))} />
    {/if}
  </div>
</div>

<style>
  /* As high with two lines as with none, so that selecting a row moves nothing. */
  .chosen {
    flex: none;
    gap: 4px 6px;
    min-height: 45px;
    padding: 4px 8px 4px 10px;
    border-top: 1px solid var(--line);
  }
  p {
    display: -webkit-box;
    flex-basis: 200px;
    overflow: hidden;
    line-height: 18px;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
</style>
