<!-- @component What is above a study's table: its filters, and the ways to add to it and take it elsewhere. -->
<script lang="ts">
  import ChartScatter from '@lucide/svelte/icons/chart-scatter';
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import Plus from '@lucide/svelte/icons/plus';
  import Sheet from '@lucide/svelte/icons/sheet';
  import type { TableSummary } from '../../../core/study/table/table.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import MenuButton from '../../ui/MenuButton.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import { pickValue } from '../values/picking.ts';
  import { openInExcel, saveTable } from './actions.ts';
  import type { StudyTable } from './table.svelte.ts';

  let {
    table,
    summary,
    showsPlot = $bindable(),
  }: { table: StudyTable; summary: TableSummary; showsPlot: boolean } = $props();

  const isNextStep = $derived(!summary.rules.length && summary.counts.succeeded > 0);
  const example = $derived(summary.columns.findLast(({ isNumeric }) => isNumeric)?.name);
  let isOpening = $state(false);

  function addValue(): unknown {
    const ended = table.chosen?.first.find(({ state }) => state === 'succeeded' || state === 'failed');
    return pickValue({ file: table.file, run: ended?.run ?? undefined });
  }

  async function open(): Promise<void> {
    if (isOpening) return;
    isOpening = true;
    await attempt(() => openInExcel(table));
    isOpening = false;
  }
</script>

<div class="row wrap">
  <div class="filter grow">
    <TextInput
      type="search"
      aria-label="Filter the cases"
      placeholder={example ? `Filter: words, or ${example} > 250` : 'Filter'}
      value={table.view.filter ?? ''}
      onvalue={(filter) => table.change({ filter })}
    />
  </div>
  <Button
    icon={Plus}
    look={isNextStep ? 'primary' : 'plain'}
    title="Point at a number in one case’s results, and get it for every case"
    onclick={() => attempt(addValue)}
  >
    Add a value…
  </Button>
  <Button icon={ChartScatter} aria-pressed={showsPlot} onclick={() => (showsPlot = !showsPlot)}>Plot</Button>
  <div class="row tight">
    <Button icon={Sheet} aria-disabled={isOpening} onclick={open}>Open in Excel</Button>
    <MenuButton
      icon={ChevronDown}
      label="Save the table"
      items={[
        { label: 'Save as a workbook…', run: () => attempt(() => saveTable(table, 'xlsx')) },
        { label: 'Save as CSV…', run: () => attempt(() => saveTable(table, 'csv')) },
      ]}
    />
  </div>
</div>

<style>
  .filter {
    flex-basis: 160px;
  }
  div > :global([aria-pressed='true']) {
    border-color: var(--accent);
    background-color: var(--accent-soft);
  }
</style>
