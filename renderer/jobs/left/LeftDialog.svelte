<script lang="ts">
  import type { LeftResult, LeftTally } from '../../../core/study/result-files.ts';
  import { reasonsInWords } from '../../../core/study/plan/left-words.ts';
  import { sizeInWords } from '../../../core/words.ts';
  import { perch } from '../../state/bridge.ts';
  import Button from '../../ui/Button.svelte';
  import DataTable, { type Column } from '../../ui/DataTable.svelte';
  import Dialog from '../../ui/Dialog.svelte';

  interface Props {
    submission: number;
    tally: LeftTally;
    /** Without `ids`, all of them. */
    onfetch: (ids?: number[]) => void;
    ondiscard: (ids?: number[]) => void;
    oncancel: () => void;
  }

  let { submission, tally, onfetch, ondiscard, oncancel }: Props = $props();

  const columns: Column[] = [
    { name: 'name', label: 'File', width: 130, grow: 3 },
    { name: 'job', label: 'Run', width: 90, grow: 1 },
    { name: 'bytes', label: 'Size', width: 85, numeric: true },
    { name: 'reason', label: 'Why it was left', width: 175 },
  ];
  let selected: number[] = $state([]);
  // A link can be selected like any row, but there is nothing to do with it.
  const keyOf = ({ id, reason }: LeftResult): number => (reason === 'link' ? -id : id);
  const ids = $derived(selected.length ? selected.filter((id) => id > 0) : undefined);
  const hasNone = $derived((ids?.length ?? tally.files) === 0);
  const which = $derived(ids ? `${ids.length.toLocaleString('en')} selected` : 'all');

  function load(offset: number, limit: number): Promise<LeftResult[]> {
    void tally;
    return perch.listLeftResults({ submission, offset, limit });
  }

  function textOf(row: LeftResult, column: string): string {
    if (column === 'bytes') return row.reason === 'link' ? '' : sizeInWords(row.bytes);
    return column === 'reason' ? reasonsInWords[row.reason] : column === 'job' ? row.job : row.name;
  }
</script>

<Dialog title="Results that were not fetched" wide {oncancel} onsubmit={() => hasNone || onfetch(ids)}>
  <p class="muted">
    They are still on the access point. Select some, with Ctrl or Shift for several, or take them all.
  </p>
  <div class="table card frame">
    <DataTable label="Results" {columns} count={tally.files + tally.links} {load} {keyOf} multiple bind:selected>
      {#snippet cell(row, column)}<span title={textOf(row, column)}>{textOf(row, column)}</span>{/snippet}
    </DataTable>
  </div>
  {#snippet actions()}
    <Button disabled={hasNone} onclick={() => ondiscard(ids)}>Delete {which}…</Button>
    <span class="grow"></span>
    <Button look="primary" type="submit" disabled={hasNone}>Fetch {which}</Button>
    <Button onclick={oncancel}>Close</Button>
  {/snippet}
</Dialog>

<style>
  .table {
    height: 280px;
  }
</style>
