<!-- @component A row for each case, with its state, parameters and values. -->
<script lang="ts">
  import EllipsisVertical from '@lucide/svelte/icons/ellipsis-vertical';
  import type { TableColumn, TableRow, TableSummary } from '../../../core/study/table/table.ts';
  import { perch } from '../../state/bridge.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import MenuButton from '../../ui/MenuButton.svelte';
  import Status from '../../ui/Status.svelte';
  import { pickValue } from '../values/picking.ts';
  import { removeValue } from './actions.ts';
  import { caseLooks, widthsIn } from './looks.ts';
  import type { StudyTable } from './table.svelte.ts';

  interface Props {
    table: StudyTable;
    summary: TableSummary;
    /** In pixels. */
    room: number;
    onopen: () => void;
    oncopy: () => void;
  }

  let { table, summary, room, onopen, oncopy }: Props = $props();

  /** After more parameters than this, the values would be out of sight. */
  const MOST_BEFORE_VALUES = 5;
  const ordered = $derived.by(() => {
    const rest = summary.columns.slice(1);
    const of = (wanted: string): TableColumn[] => rest.filter(({ kind }) => kind === wanted);
    if (of('parameter').length <= MOST_BEFORE_VALUES) return summary.columns;
    return [summary.columns[0]!, ...['state', 'value', 'parameter', 'note'].flatMap(of)];
  });
  const widths = $derived(widthsIn(room, ordered));
  const columns = $derived(
    ordered.map((column, place) => ({
      name: column.id,
      label: column.name,
      width: widths[place]!,
      grow: column.kind === 'note' ? 1 : 0,
      numeric: column.isNumeric && place > 0,
    })),
  );

  function load(offset: number, limit: number): Promise<TableRow[]> {
    void summary;
    return perch.tableRows({ ...table.viewed, offset, limit });
  }

  let grid: DataTable<TableRow, number>;

  // A value that has just been added may be far to the right.
  let known: string[] | undefined;
  $effect(() => {
    const added = ordered.findIndex(({ id, kind }) => kind === 'value' && known?.includes(id) === false);
    known = summary.columns.map(({ id }) => id);
    if (added >= 0) grid.revealColumn(added);
  });

  export const focus = (): void => grid.focus();

  export async function select(id: number): Promise<void> {
    table.selected = [id];
    const place = await perch.placeOfRow({ ...table.viewed, id });
    if (place >= 0) await grid.reveal(place);
  }
</script>

<DataTable
  bind:this={grid}
  label="Results"
  {columns}
  count={table.shown?.rows ?? 0}
  {load}
  loadKeys={(offset, limit) => perch.tableRowIds({ ...table.viewed, offset, limit })}
  keyOf={(row) => row.id}
  multiple
  pinsFirst
  bind:selected={table.selected}
  bind:sort={() => table.view.sort ?? { column: '', descending: false }, (sort) => table.sortBy(sort)}
  {onopen}
  {oncopy}
>
  {#snippet heading(id)}
    {const rule = $derived(summary.rules.find(({ name }) => id === `value ${name}`))}
    {#if rule}
      <MenuButton
        small
        look="subtle"
        icon={EllipsisVertical}
        label="Edit or remove {rule.name}"
        items={[
          {
            label: 'Edit…',
            hint: `From ${rule.file}`,
            run: () => attempt(() => pickValue({ file: table.file, edit: rule.name })),
          },
          { label: 'Remove', run: () => attempt(() => removeValue(table, rule.name)) },
        ]}
      />
    {/if}
  {/snippet}
  {#snippet cell({ state, cells }, id)}
    {const { text, exact, why, padding } = $derived(cells[id] ?? { text: '' })}
    {#if id === 'state'}
      <span title={cells.note?.text}><Status {...caseLooks[state]} /></span>
    {:else if why}
      <span class="muted" role="img" aria-label="No value. {why}" title={why}>–</span>
    {:else if state === 'failed' && id.startsWith('value ')}
      <i class="text-danger" title="{exact ?? text}, from a run that failed">{text}</i>
    {:else}
      <span class={{ muted: id === 'note' }} title={exact ?? text} data-padding={padding}>{text}</span>
    {/if}
  {/snippet}
</DataTable>

<style>
  [data-padding]::after {
    content: attr(data-padding) / '';
  }
</style>
