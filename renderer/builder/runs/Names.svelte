<script lang="ts">
  import type { Runs, RunsOf } from '../../../core/forms/runs.ts';
  import { definedNames } from '../../../core/forms/sweep/names.ts';
  import type { Target } from '../../../core/forms/sweep/place-rows.ts';
  import { isFilled, type Table } from '../../../core/forms/sweep/table.ts';
  import { withoutAsking } from '../../../core/forms/sweep/understand.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import CountField from './CountField.svelte';
  import ImportDialog, { type Source } from './ImportDialog.svelte';
  import LinesField from './LinesField.svelte';

  let { runs, onruns }: { runs: RunsOf<'names'>; onruns: (runs: Runs) => void } = $props();

  const draft = useJob();

  /** A paste that must be asked about, and the lines below the place where it goes. */
  let pending: { source: Source; target: Target; below: string[][] } | undefined = $state.raw();

  const rowsOf = (text: string): string[][] =>
    text
      .split('\n')
      .map((line) => [line.trim()])
      .filter(isFilled);

  /** Whole lines get the questions that a table would ask. */
  function paste(event: ClipboardEvent): void {
    const { value, selectionStart, selectionEnd } = event.target as HTMLTextAreaElement;
    const [above, below] = [value.slice(0, selectionStart), value.slice(selectionEnd)];
    const text = event.clipboardData?.getData('text/plain') ?? '';
    const isWithinLine = /\S *$/.test(above) || /^ *\S/.test(below);
    if (!text.trim() || (isWithinLine && !text.includes('\n'))) return;
    const source = { title: 'Pasted names', text, isPasted: true };
    const table = { columns: [runs.variable], rows: rowsOf(above) };
    const target: Target = {
      way: 'paste',
      at: { row: table.rows.length, column: 0 },
      table,
      taken: definedNames(draft.doc),
    };
    const pasted = withoutAsking(source, target);
    if (pasted?.columns.length === 1 && !isWithinLine) return;
    event.preventDefault();
    pending = { source, target, below: rowsOf(below) };
  }

  /** Several columns make it a table. */
  function use({ columns, rows }: Table): void {
    const all = [...rows, ...pending!.below.map((row) => columns.map((_, place) => row[place] ?? ''))];
    if (columns.length > 1) onruns({ mode: 'table', count: runs.count, table: { columns, rows: all } });
    else onruns({ ...runs, names: all.flat() });
  }
</script>

<LinesField
  label="Names"
  placeholder="wing&#10;tail&#10;fin"
  help="One to a line; a column pasted from Excel works. Put $({runs.variable}) in an argument or a file name to use it."
  lines={runs.names}
  onlines={(names) => onruns({ ...runs, names })}
  onpaste={paste}
/>
<CountField label="Runs of each" count={runs.count} oncount={(count) => onruns({ ...runs, count })} />
{#if pending}
  {const { source, target } = $derived(pending)}
  <ImportDialog {source} {target} present={target.table} ontable={use} onclose={() => (pending = undefined)} />
{/if}
