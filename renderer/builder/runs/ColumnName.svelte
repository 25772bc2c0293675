<!-- @component The box at the head of a column. -->
<script lang="ts">
  import { newColumnName } from '../../../core/forms/sweep/names.ts';
  import type { Table } from '../../../core/forms/sweep/table.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { Typing } from '../../ui/typing.svelte.ts';

  interface Props {
    table: Table;
    column: number;
    ontable: (table: Table, renamed: [string, string]) => void;
  }

  let { table, column, ontable }: Props = $props();

  const draft = useJob();
  const id = $props.id();
  let element: HTMLInputElement | undefined = $state();
  const typing = new Typing(() => ({ id, element, value: table.columns[column]!, write: rename, waits: true }));

  function rename(typed: string): void {
    const old = table.columns[column]!;
    const name = typed === old ? old : newColumnName(typed, table.columns.toSpliced(column, 1), draft.doc);
    if (name !== old) ontable({ ...table, columns: table.columns.with(column, name) }, [old, name]);
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Escape') typing.escape(event);
    if (event.key === 'Enter' && !event.isComposing) typing.commit();
  }
</script>

<input
  bind:this={element}
  aria-label="Name of column {column + 1}"
  spellcheck="false"
  value={typing.text}
  oninput={() => typing.type(element!.value)}
  onblur={() => typing.leave()}
  {onkeydown}
  {...typing.attributes}
/>
