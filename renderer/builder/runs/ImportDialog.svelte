<!-- @component Shows what was understood of a workbook, a CSV file or a paste, and lets the user correct it. -->
<script lang="ts" module>
  import type { Sheet } from '../../../core/api/workbook.ts';

  export type Source = { title: string } & ({ text: string } | { path: string; sheet: Sheet });
</script>

<script lang="ts">
  import { readDelimited, separators, type Separator } from '../../../core/sweep/delimited.ts';
  import { definedNames } from '../../../core/sweep/names.ts';
  import type { Table } from '../../../core/sweep/table.ts';
  import { understand, type Choices, type Understood } from '../../../core/sweep/understand.ts';
  import { listInWords } from '../../../core/words.ts';
  import { perch } from '../../state/bridge.ts';
  import { draft } from '../../state/draft.svelte.ts';
  import Choice from '../../ui/Choice.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Select from '../../ui/Select.svelte';
  import FillDialog from './FillDialog.svelte';

  let { source, ...fill }: { source: Source; present: Table; ontable: (table: Table) => void; onclose: () => void } =
    $props();

  let sheet = $derived('sheet' in source ? source.sheet : undefined);
  let text = $derived('text' in source ? source.text : '');
  let separator: Separator | undefined = $state();
  let choices: Choices = $state({});
  let sheetFailure: unknown = $state.raw();

  const reading = $derived.by(
    (): { cells?: string[][]; separator?: Separator; found?: Understood; error?: unknown } => {
      let read;
      try {
        if (sheetFailure) return { error: sheetFailure };
        if (!sheet && !text) return {};
        read = sheet ?? readDelimited(text, separator);
        return { ...read, found: understand(read.cells, choices, definedNames(draft.doc)) };
      } catch (error) {
        return { ...read, error };
      }
    },
  );
  const headerOptions = $derived([
    { value: 'none', label: 'None: every row is a run' },
    ...(reading.cells ?? []).slice(0, 50).flatMap((row, index) => {
      const words = row.filter(Boolean).join(', ');
      return words
        ? [{ value: String(index), label: `Row ${index + 1}: ${words.replace(/(?<=^.{32}).+/s, '…')}` }]
        : [];
    }),
  ]);
  const commaNumber = $derived(reading.found?.commaNumber);

  function make(): Table | undefined {
    if (reading.error) throw reading.error;
    return reading.found?.table;
  }

  async function chooseSheet(name: string): Promise<void> {
    if (!('path' in source)) return;
    try {
      sheet = await perch.readWorkbook({ path: source.path, sheet: name });
      [choices, sheetFailure] = [{}, undefined];
    } catch (error) {
      sheetFailure = error;
    }
  }
</script>

<FillDialog title={source.title} {make} isWaiting={commaNumber && !choices.decimals} {...fill}>
  {#if 'text' in source && !source.text}
    <textarea
      class="control mono"
      rows="3"
      aria-label="Rows"
      placeholder="Copy cells in Excel, with their headings, and paste them here"
      bind:value={text}></textarea>
  {/if}
  <div class="row wrap">
    {#if sheet}
      <label class="row">
        Sheet
        <Select
          value={sheet.name}
          options={sheet.names.map((name) => ({ value: name, label: name }))}
          onvalue={chooseSheet}
        />
      </label>
    {:else if text}
      <label class="row">
        Separated by
        <Select
          value={separator ?? reading.separator ?? ','}
          options={Object.entries(separators).map(([value, label]) => ({ value: value as Separator, label }))}
          onvalue={(chosen) => (separator = chosen)}
        />
      </label>
    {/if}
    {#if reading.cells}
      <label class="row">
        Column names
        <Select
          value={String(choices.header ?? reading.found?.header ?? 0)}
          options={headerOptions}
          onvalue={(row) => (choices.header = row === 'none' ? row : Number(row))}
        />
      </label>
    {/if}
  </div>
  {#each [...(sheet?.notes ?? []), ...(reading.found?.notes ?? [])] as note (note)}<Notice>{note}</Notice>{/each}
  {#if reading.found?.sideRows.length}
    <Notice>
      This looks like units or a total: {listInWords(reading.found.sideRows.map((row) => `“${row}”`))}.
      {#snippet actions()}
        <Choice
          segmented
          label="Rows of units or totals"
          value={choices.keepsSideRows ? 'keep' : 'leave'}
          options={[
            { value: 'leave', label: 'Leave out' },
            { value: 'keep', label: 'Run as well' },
          ]}
          onvalue={(chosen) => (choices.keepsSideRows = chosen === 'keep')}
        />
      {/snippet}
    </Notice>
  {/if}
  {#if commaNumber}
    <Notice tone={choices.decimals ? 'info' : 'warning'}>
      Some numbers have a comma, as in {commaNumber.column}. What should your program get?
      {#snippet actions()}
        <Choice
          segmented
          label="Numbers with a comma"
          value={choices.decimals}
          options={[
            { value: 'keep', label: `Keep ${commaNumber.cell}` },
            { value: 'points', label: `Change to ${commaNumber.asPoints}` },
          ]}
          onvalue={(chosen) => (choices.decimals = chosen)}
        />
      {/snippet}
    </Notice>
  {/if}
</FillDialog>

<style>
  label {
    margin-right: 12px;
    white-space: nowrap;
  }
  textarea {
    flex: none;
    height: 72px;
    resize: none;
  }
</style>
