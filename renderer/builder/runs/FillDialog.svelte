<!-- @component Shows the rows that a source would give, and puts them in the table. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { toFailure } from '../../../core/errors.ts';
  import { columnNames, definedNames } from '../../../core/sweep/names.ts';
  import { combinations } from '../../../core/sweep/ranges.ts';
  import type { Table } from '../../../core/sweep/table.ts';
  import { plural } from '../../../core/words.ts';
  import { draft } from '../../state/draft.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Choice from '../../ui/Choice.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Grid from './Grid.svelte';

  interface Props {
    title: string;
    present: Table;
    /** What it throws is shown. */
    make: () => Table | undefined;
    /** A question is still open. */
    isWaiting?: boolean;
    ontable: (table: Table) => void;
    onclose: () => void;
    children: Snippet;
  }

  let { title, present, make, isWaiting = false, ontable, onclose, children }: Props = $props();
  let way: 'replace' | 'combine' = $state('replace');

  const { table, problem } = $derived.by((): { table?: Table; problem?: string } => {
    try {
      const made = make();
      if (!made || way === 'replace') return { table: made };
      const columns = columnNames(made.columns, [...definedNames(draft.doc), ...present.columns]);
      return { table: combinations([present, { ...made, columns }]) };
    } catch (error) {
      return { problem: toFailure(error).message };
    }
  });

  function use(): void {
    if (!table || isWaiting) return;
    ontable(table);
    onclose();
  }
</script>

<Dialog {title} wide oncancel={onclose} onsubmit={use}>
  {@render children()}
  {#if present.rows.length > 0}
    <Choice
      segmented
      label="The rows already in the table"
      value={way}
      options={[
        { value: 'replace', label: 'Replace the table' },
        { value: 'combine', label: `Combine with each of its ${plural(present.rows.length, 'row')}` },
      ]}
      onvalue={(chosen) => (way = chosen)}
    />
  {/if}
  {#if problem}<Notice tone="error">{problem}</Notice>{/if}
  {#if table}<Grid label="What the jobs will get" {table} lines={7} />{/if}
  {#snippet actions()}
    <Button type="submit" look="primary" disabled={!table || isWaiting}>
      Use {table ? plural(table.rows.length, 'row') : 'rows'}
    </Button>
    <Button onclick={onclose}>Cancel</Button>
  {/snippet}
</Dialog>
