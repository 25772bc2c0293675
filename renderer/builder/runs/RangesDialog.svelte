<script lang="ts">
  import { columnNames, definedNames } from '../../../core/forms/sweep/names.ts';
  import { combinations, valuesOf } from '../../../core/forms/sweep/ranges.ts';
  import { refuseUnspellable, type Table } from '../../../core/forms/sweep/table.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import RowList from '../../ui/RowList.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import FillDialog, { type Filling } from './FillDialog.svelte';

  let fill: Filling = $props();
  const draft = useJob();
  let rows = $state.raw([{ name: '', values: '' }]);

  function readable(values: string): string {
    valuesOf(values);
    return values;
  }

  function make(): Table | undefined {
    const lists = rows
      .map(({ name, values }) => ({ name, cells: valuesOf(values) }))
      .filter(({ cells }) => cells.length);
    const names = columnNames(
      lists.map(({ name }) => name),
      definedNames(draft.doc),
    );
    const tables = lists.map(({ cells }, place) => ({ columns: [names[place]!], rows: cells.map((cell) => [cell]) }));
    tables.forEach(refuseUnspellable);
    return tables.length > 0 ? combinations(tables) : undefined;
  }
</script>

<FillDialog title="Ranges and lists" {make} {...fill}>
  <p class="muted">
    Type a range, such as <code>0 to 1 step 0.25</code> or <code>001 to 020</code>, or a list, such as
    <code>steel, oak</code>. Several give all their combinations.
  </p>
  <RowList noun="range or list" blank={{ name: '', values: '' }} {rows} onrows={(changed) => (rows = changed)}>
    {#snippet row({ name, values }, change, number)}
      <TextInput
        mono
        style="width: 30%"
        aria-label="Name {number}"
        placeholder="Name"
        value={name}
        onvalue={(typed) => change({ name: typed, values })}
      />
      <TextInput
        mono
        aria-label="Values {number}"
        placeholder="0 to 10 step 2.5"
        value={values}
        onvalue={(typed) => change({ name, values: readable(typed) })}
      />
    {/snippet}
  </RowList>
</FillDialog>
