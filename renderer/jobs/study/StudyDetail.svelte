<!-- @component A study's main view: the table of its cases, with their plot and the selected one's job. -->
<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import { tick, untrack, type Snippet } from 'svelte';
  import * as v from 'valibot';
  import type { PlotColumn } from '../../../core/study/plot/points.ts';
  import { together, type Work } from '../../../core/study/progress/outlook.ts';
  import type { CaseState } from '../../../core/study/standing.ts';
  import type { Study } from '../../../core/study/study.ts';
  import { isOpen, type Submission } from '../../../core/study/submission.ts';
  import { studyEdits } from '../../documents/edit-study.svelte.ts';
  import { open } from '../../documents/files.ts';
  import { perch } from '../../state/bridge.ts';
  import { history } from '../../state/history.svelte.ts';
  import { latestAnswer } from '../../state/latest.svelte.ts';
  import { Kept } from '../../state/memory.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import FailureNotice from '../../ui/FailureNotice.svelte';
  import FilterChip from '../../ui/FilterChip.svelte';
  import Notice from '../../ui/Notice.svelte';
  import StudyHeader from '../entries/StudyHeader.svelte';
  import JobPane from '../job/JobPane.svelte';
  import { jobView } from '../shared/view.svelte.ts';
  import { copyRows } from './actions.ts';
  import CaseTable from './CaseTable.svelte';
  import ChosenCases from './ChosenCases.svelte';
  import { caseLooks, leastWidthOf } from './looks.ts';
  import RunButton from './RunButton.svelte';
  import { StudyTable } from './table.svelte.ts';
  import TableTools from './TableTools.svelte';

  interface Props {
    /** Another file needs another component. */
    study: Study;
    /** Tells how the submissions that have the latest runs are getting on, around the counts of the cases. */
    news: Snippet<[submissions: Submission[], work: Work | undefined, counts: Snippet]>;
  }

  let { study, news }: Props = $props();

  const file = untrack(() => study.file);
  const table = new StudyTable(file, () => [study, studyEdits.count]);
  const { summary } = $derived(table);
  const showsPlot = new Kept(`table plot ${file}`, v.boolean(), false);
  let room = $state(Infinity);
  let showsJob = $state(false);
  let grid: CaseTable | undefined = $state();
  let plot: HTMLElement | undefined = $state();
  jobView.hasRerun = false;

  const only = $derived(table.chosen?.count === 1 ? table.chosen.first[0] : undefined);
  const underWay = $derived(history.submissionsOf(study).filter(({ state }) => isOpen(state)));
  const ids = $derived([
    ...new Set([study.latest.id, ...underWay.map(({ id }) => id), ...(summary?.submissions ?? [])]),
  ]);
  const older = latestAnswer(() => perch.describeSubmissions(ids.filter((id) => !history.submission(id))));
  const find = (id: number): Submission | undefined =>
    history.submission(id) ?? older.value?.find((each) => each.id === id);
  const submissions = $derived(ids.flatMap((id) => find(id) ?? []));
  const work = $derived(
    summary && {
      jobs: summary.cases,
      counts: { ...summary.counts, removed: 0 },
      outlook: together(
        underWay.flatMap(({ outlook, counts }) => (counts.idle + counts.running ? (outlook ?? { partDone: 0 }) : [])),
      ),
    },
  );
  const openSubmission = $derived(showsJob && only?.run ? find(only.run.submission) : undefined);
  // There is no room for both.
  const isPlotShown = $derived(showsPlot.value && !openSubmission);

  const plotColumns = $derived(
    (summary?.columns ?? []).flatMap(({ kind, ...column }): PlotColumn[] =>
      kind === 'note'
        ? []
        : [{ ...column, kind: kind === 'case' || kind === 'state' ? 'other' : kind, varies: column.distinct > 1 }],
    ),
  );
  const nameOf = async (id: number): Promise<string> =>
    (await perch.chosenRows({ ...table.viewed, ids: [id] })).first[0]?.name ?? '';

  function showPlot(isShown: boolean): void {
    [showsPlot.value, showsJob] = [isShown, false];
    // Under a wide table it may be out of sight.
    void tick().then(() => plot?.scrollIntoView({ block: 'nearest' }));
  }

  function selectPoint(id: number): void {
    showsJob = false;
    void attempt(() => grid?.select(id));
  }

  function closeJob(): void {
    showsJob = false;
    grid?.focus();
  }
</script>

<svelte:window onfocus={() => table.look()} />

<StudyHeader {study}>
  <Button icon={Pencil} onclick={() => attempt(() => open(file))}>Edit</Button>
  <RunButton {file} version={summary?.version} />
</StudyHeader>

{#snippet counts()}
  <div class="row wrap snug">
    {#each Object.keys(caseLooks) as CaseState[] as state (state)}
      {const count = $derived(summary?.counts[state] ?? 0)}
      {const isPressed = $derived(table.view.state === state)}
      {#if count || isPressed}
        {const word = $derived(`${count.toLocaleString('en')} ${caseLooks[state].word.toLowerCase()}`)}
        <FilterChip
          look={{ ...caseLooks[state], word }}
          {isPressed}
          onclick={() => table.change({ state: isPressed ? undefined : state })}
        />
      {/if}
    {/each}
  </div>
{/snippet}
{@render news(submissions, work, counts)}

<FailureNotice failure={table.failure} />
{#if summary}
  {#if summary.problem}<Notice tone="warning">{summary.problem}</Notice>{/if}
  <TableTools {table} {summary} bind:showsPlot={() => isPlotShown, showPlot} />
  <div class="area">
    <div class="results">
      <!-- The plot goes beside the table if that leaves the values in view, and otherwise below it. -->
      <div class="cases card frame" style:flex-basis="{leastWidthOf(summary.columns) + 4}px" bind:clientWidth={room}>
        <CaseTable
          bind:this={grid}
          {table}
          {summary}
          {room}
          onopen={() => (showsJob = true)}
          oncopy={() => attempt(() => copyRows(table))}
        />
        <ChosenCases {table} {summary} bind:showsJob />
      </div>
      {#if isPlotShown}
        <div class="plot card" bind:this={plot}>
          {#await import('../plot/StudyPlot.svelte') then { default: StudyPlot }}
            <StudyPlot
              studyKey={file}
              columns={plotColumns}
              load={(columns) => perch.tablePoints({ ...table.filtered, columns })}
              version={summary.version}
              selected={only?.id ?? null}
              onselect={selectPoint}
              labelOf={nameOf}
            />
          {/await}
        </div>
      {/if}
    </div>
    {#if openSubmission && only?.run}
      {#key openSubmission.id}<JobPane submission={openSubmission} proc={only.run.proc} onclose={closeJob} />{/key}
    {/if}
  </div>
{:else if !table.failure}
  <p class="muted" role="status">Reading the study…</p>
{/if}

<style>
  .area {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    gap: 12px;
    min-height: min-content;
  }
  .results {
    display: flex;
    flex: 30 1 380px;
    flex-wrap: wrap;
    gap: 8px;
    min-width: 0;
  }
  .cases {
    flex-grow: 1;
    flex-direction: column;
    min-height: 206px;
  }
  .plot {
    display: flex;
    flex: 1 1 350px;
    min-width: 0;
    min-height: 240px;
    padding: 8px 10px;
  }
</style>
