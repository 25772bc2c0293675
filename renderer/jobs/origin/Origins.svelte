<!-- @component The runs that a file or a name leads to, and what the selected one was made from. -->
<script lang="ts">
  import type { Sought } from '../../../core/api/runs.ts';
  import { originNote, type Origin } from '../../../core/study/origin.ts';
  import { perch } from '../../state/bridge.ts';
  import { latestAnswer } from '../../state/latest.svelte.ts';
  import DataTable, { type Column } from '../../ui/DataTable.svelte';
  import { filesMoved } from '../shared/moves.svelte.ts';
  import { timeInWords } from '../shared/states.ts';
  import OriginFacts from './OriginFacts.svelte';

  let { sought, total, onleave }: { sought: Sought; total: number; onleave?: () => void } = $props();

  const ROWS_SHOWN = 5;
  const columns: Column[] = [
    { name: 'study', label: 'Study', width: 110, grow: 2 },
    { name: 'label', label: 'Run', width: 110, grow: 3 },
    { name: 'submission', label: 'Submission', width: 190, grow: 1 },
    { name: 'note', label: 'Note', width: 130 },
  ];
  let selected = $state([0]);

  async function load(offset: number, limit: number): Promise<(Origin & { index: number })[]> {
    filesMoved();
    const origins = await perch.listOrigins({ sought, offset, limit });
    return origins.map((origin, place) => ({ ...origin, index: offset + place }));
  }
  const shown = latestAnswer(async () => (await load(selected[0] ?? 0, 1))[0]);

  function textOf(origin: Origin, column: string): string {
    if (column === 'submission') return `No. ${origin.submission}, ${timeInWords(origin.submittedAt)}`;
    return column === 'note' ? originNote(origin) : origin[column as 'study' | 'label'];
  }
</script>

{#if total > 1}
  <div class="card fixed" style:height="{(Math.min(total, ROWS_SHOWN) + 1) * 32 + 4}px">
    <DataTable label="Runs that made it" {columns} count={total} {load} keyOf={({ index }) => index} bind:selected>
      {#snippet cell(origin, column)}<span title={textOf(origin, column)}>{textOf(origin, column)}</span>{/snippet}
    </DataTable>
  </div>
{/if}
{#if shown.value}{#key shown.value}<OriginFacts origin={shown.value} {onleave} />{/key}{/if}

<style>
  div {
    display: flex;
    padding: 0;
    overflow: hidden;
  }
</style>
