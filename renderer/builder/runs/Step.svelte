<script lang="ts">
  import type { Component } from 'svelte';
  import { readKept } from '../../../core/forms/decks/kept.ts';
  import { writeRuns } from '../../../core/forms/runs/write-runs.ts';
  import {
    hasOwnFolders,
    isSweep,
    readCaseFolders,
    readRuns,
    startingRuns,
    type Runs,
    type RunsMode,
    type RunsOf,
  } from '../../../core/forms/runs.ts';
  import { ROWS_SAMPLE, ROWS_SOURCE } from '../../../core/forms/sweep/refill.ts';
  import { markedValues } from '../../../core/submit/marked-comments.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Choice from '../../ui/Choice.svelte';
  import { steady } from '../../ui/field-scope.svelte.ts';
  import CommandField from '../fields/CommandField.svelte';
  import More from '../fields/More.svelte';
  import Reading from '../fields/Reading.svelte';
  import PathField from '../files/PathField.svelte';
  import AtOnce from './AtOnce.svelte';
  import { CaseChoice } from './case-choice.svelte.ts';
  import CaseFolders from './CaseFolders.svelte';
  import Count from './Count.svelte';
  import Folders from './Folders.svelte';
  import ImportDialog from './ImportDialog.svelte';
  import JobPreview from './JobPreview.svelte';
  import Names from './Names.svelte';
  import Numbered from './Numbered.svelte';
  import TableRuns from './TableRuns.svelte';

  const draft = useJob();

  type Form<Value> = Component<{ runs: Value; onruns: (runs: Runs) => void }>;

  const modes: { [Mode in RunsMode]: { label: string; form: Form<RunsOf<Mode>> } } = {
    count: { label: 'A number of runs', form: Count },
    names: { label: 'One run for each name in a list', form: Names },
    table: { label: 'A table: from Excel, a folder or ranges', form: TableRuns },
    folders: { label: 'One run for each folder that I pick', form: Folders },
    numbered: { label: 'Numbered folders: case-0, case-1…', form: Numbered },
  };
  const options = Object.entries(modes).map(([value, { label }]) => ({ value: value as RunsMode, label }));

  const read = steady(() => readRuns(draft.doc));
  const reading = $derived(read.value);
  const commands = $derived(hasOwnFolders(reading) || readCaseFolders(draft.doc) ? ['queue', 'initialdir'] : ['queue']);

  // Looking at another mode must not cost the list that was typed in this one.
  const left: Partial<Record<RunsMode, Runs>> = {};

  const choice = new CaseChoice();
  const hasCaseFolders = $derived(Boolean(readCaseFolders(draft.doc)));

  function switched(from: Runs, mode: RunsMode): Runs {
    const notes = Object.fromEntries(
      [ROWS_SOURCE, ROWS_SAMPLE].map((marker) => [marker, markedValues(draft.doc, marker)[0] ?? '']),
    );
    left[from.mode] = from.mode === 'table' ? { ...from, renamed: undefined, decks: readKept(draft.doc), notes } : from;
    const runs = left[mode] ?? startingRuns(mode, left.count ?? left.numbered);
    if (runs.mode !== 'table') return choice.settle(runs);
    // A table that is returned to has its names already.
    return runs.cases ? runs : choice.settle(runs, undefined, Boolean(runs.decks?.length) || undefined);
  }
</script>

<CommandField label="Kind of runs" {commands}>
  <Reading
    commands={['queue', 'initialdir']}
    value={reading}
    write={(runs: Runs) => writeRuns(draft.doc, runs, draft.home)}
  >
    {#snippet children(runs, onruns)}
      {const ModeForm = $derived(modes[runs.mode].form as Form<Runs>)}
      <Choice label="Kind of runs" {options} value={runs.mode} onvalue={(mode) => onruns(switched(runs, mode))} />
      <div class="card stack">
        <ModeForm
          {runs}
          onruns={(changed) =>
            onruns(changed.mode === 'table' && runs.mode === 'table' ? changed : choice.settle(changed))}
        />
        {#if (runs.mode === 'names' || runs.mode === 'count') && (isSweep(runs) || hasCaseFolders)}
          <CaseFolders onvalue={(isOn) => onruns(choice.settle(runs, undefined, isOn))} />
        {/if}
      </div>
    {/snippet}
    {#snippet wayOut(onruns)}
      <div>
        <Button look="link" onclick={() => onruns(startingRuns('count', undefined))}>Replace with a single run</Button>
      </div>
    {/snippet}
  </Reading>
</CommandField>
<JobPreview />
<AtOnce />
{#if !hasOwnFolders(reading) && !hasCaseFolders}
  <More label="Work in another folder" commands={['initialdir']} isInUse={Boolean(draft.value('initialdir'))}>
    <PathField
      command="initialdir"
      label="Job folder"
      placeholder="Beside the submit file"
      help="Inputs are looked for here, and results return here (initialdir)."
    />
  </More>
{/if}
{#if draft.listReading}
  {const { source, target, use } = draft.listReading}
  <ImportDialog
    {source}
    {target}
    present={target.table}
    ontable={(table) => attempt(() => use(table))}
    onclose={() => (draft.listReading = undefined)}
  />
{/if}

<style>
  .card {
    gap: 14px;
  }
</style>
