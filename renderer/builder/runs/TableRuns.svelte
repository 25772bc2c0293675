<script lang="ts">
  import Maximize from '@lucide/svelte/icons/maximize-2';
  import Plus from '@lucide/svelte/icons/plus';
  import type { RunsOf } from '../../../core/forms/runs.ts';
  import { misfitsIn } from '../../../core/forms/decks/formats.ts';
  import { deckName } from '../../../core/forms/decks/kept.ts';
  import { readCaseFolders } from '../../../core/forms/runs.ts';
  import { addedColumn } from '../../../core/forms/runs/case-folders.ts';
  import { deckOf } from '../../../core/forms/runs/varied-decks.ts';
  import { readFills } from '../../../core/submit/decks/fills.ts';
  import { resolve } from '../../../core/submit/paths.ts';
  import { definedNames } from '../../../core/forms/sweep/names.ts';
  import { mixedDecimals, withDecimalPoints } from '../../../core/forms/sweep/number-questions.ts';
  import { isFilled, withColumns, type CellPlace, type Table } from '../../../core/forms/sweep/table.ts';
  import { listInWords, plural } from '../../../core/words.ts';
  import { isHeldByPerch } from '../../documents/job-copy.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { readListAsTable } from '../../documents/rows.ts';
  import { pathOf } from '../../state/bridge.ts';
  import { computer } from '../../state/computer.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import DropZone from '../../ui/DropZone.svelte';
  import Notice from '../../ui/Notice.svelte';
  import CaseFolders from './CaseFolders.svelte';
  import CountField from './CountField.svelte';
  import { DeckUses } from './deck-uses.svelte.ts';
  import Grid from './Grid.svelte';
  import Misfits from './Misfits.svelte';
  import Sources from './Sources.svelte';
  import { TableRows } from './table-rows.svelte.ts';

  interface Props {
    runs: RunsOf<'table'>;
    onruns: (runs: RunsOf<'table'>) => void;
    /** Given where the table stands beside a deck, which changes its rows too. */
    shared?: TableRows;
    onrow?: (row: number) => void;
  }

  let { runs, onruns, shared, onrow }: Props = $props();

  const draft = useJob();
  // svelte-ignore state_referenced_locally (it is given once)
  const rows =
    shared ??
    new TableRows(
      () => runs,
      (changed) => onruns(changed),
    );
  const uses = new DeckUses();
  // A list that HTCondor misreads has a notice of its own. An edit in the grid would make the misreading permanent.
  const isMisread = $derived(
    Boolean(runs.file) && draft.analysis.diagnostics.some(({ command, fileFix }) => command === 'queue' && fileFix),
  );
  const table = $derived(isMisread ? undefined : rows.table);
  const bare = $derived(rows.bare);
  const misfits = $derived(table ? misfitsIn(table, uses.all) : []);
  const hasNames = $derived(Boolean(table && readCaseFolders(draft.doc) && addedColumn(draft.doc, table)));
  const mixed = $derived(table && mixedDecimals(table));
  let sources: Sources | undefined = $state();
  let isLarge = $state(false);
  let grid: Grid | undefined = $state();
  let largeGrid: Grid | undefined = $state();
  let isRepeated = false;
  const showsCount = $derived.by(() => (isRepeated ||= runs.count !== ''));

  const macros = (names: string[]): string => listInWords(names.map((name) => `$(${name})`));
  const paste = (text: string, at: CellPlace): void => sources!.paste(text, at);

  function edit(changed: Table, renamed?: [string, string]): void {
    const before = table!;
    rows.set(changed, { renamed, leftBare: bare.map((name) => (name === renamed?.[0] ? renamed[1] : name)) });
    const gone = before.columns.findIndex((name) => !changed.columns.includes(name));
    if (renamed) void attempt(() => uses.followRename(...renamed));
    else if (gone >= 0)
      void attempt(() => uses.followRemoval(before.columns[gone]!, before.rows.find(isFilled)?.[gone] ?? ''));
  }
</script>

{#snippet adders(shown: Table, addRow: () => void)}
  <Button look="subtle" icon={Plus} onclick={addRow}>Row</Button>
  <Button
    look="subtle"
    icon={Plus}
    onclick={() => attempt(() => edit(withColumns(shown, shown.columns.length + 1, definedNames(draft.doc))))}
  >
    Column
  </Button>
{/snippet}

<Sources
  bind:this={sources}
  {table}
  used={uses.columns}
  onfilled={(filled, notes) => rows.set(filled, { notes })}
  onpasted={edit}
>
  {#snippet children(fillers)}
    <DropZone onfiles={([file]) => file && attempt(() => sources!.openFile(pathOf(file)))}>
      <div class="row tight">
        {@render fillers()}
        {#if table}
          {@render adders(table, () => grid?.addRow())}
          <span class="grow small muted end truncate">{plural(table.rows.filter(isFilled).length, 'row')}</span>
          {#if !shared}<Button
              look="subtle"
              icon={Maximize}
              label="Open the table larger"
              onclick={() => (isLarge = true)}
            />{/if}
        {/if}
      </div>
      {#if table}
        <Grid
          bind:this={grid}
          label="Table of runs"
          {table}
          lines={shared ? (misfits.length > 0 ? 9 : 12) : 6}
          {hasNames}
          {misfits}
          {onrow}
          ontable={edit}
          onpasted={paste}
        />
        <p class="small muted">
          {#if table.rows.length === 0}Type or paste here, or drop a workbook.{/if}
          {#if !shared}Put {macros([table.columns[Number(hasNames)]!])} in an argument or a file name to use that column.{/if}
          {#if runs.file && isHeldByPerch(runs.file)}Saving puts the rows in a file beside the job.
          {:else if runs.file}The rows are in {runs.file}.{/if}
        </p>
      {:else if rows.problem && !isMisread}
        <Notice tone="warning">
          {rows.problem}
          {#snippet actions()}
            <Button
              small
              onclick={() =>
                attempt(() => readListAsTable(draft, resolve(draft.folder, runs.file!, computer.platform)))}
            >
              Read it as a table
            </Button>
          {/snippet}
        </Notice>
      {/if}
    </DropZone>
    {#if table && misfits.length > 0}
      <Misfits
        {table}
        {misfits}
        {uses}
        ontable={(mended, decks) => rows.set(mended, { decks, leftBare: bare })}
        onshow={(place) => grid?.show(place)}
      />
    {:else if table && mixed}
      <Notice tone="warning">
        {macros([table.columns[mixed.column]!])} has both {mixed.point} and {mixed.comma}. A program reads only one
        kind.
        {#snippet actions()}
          <Button small onclick={() => edit(withDecimalPoints(table, mixed.column))}>Use decimal points</Button>
        {/snippet}
      </Notice>
    {/if}
    {#if table && bare.length > 0}
      <Notice tone="warning">
        Cells of {macros(bare)} that are empty or hold spaces or quotes would not arrive as one value.
        {#snippet actions()}<Button small onclick={() => rows.set(table)}>Keep each cell whole</Button>{/snippet}
      </Notice>
    {/if}
    {#if showsCount && table}
      <CountField
        label="Runs of each"
        count={runs.count}
        oncount={(count) => onruns({ mode: 'table', file: runs.file, table, count, leftBare: bare })}
      />
    {/if}
    {#if table && !shared}
      <CaseFolders onvalue={(isOn) => rows.set(table, { leftBare: bare }, isOn)} />
      {#each readFills(draft.doc).map(deckName) as name (name)}
        <div>
          <Button onclick={() => (draft.varying = deckOf(draft.doc, draft.home, name))}>
            Open {name} beside the table
          </Button>
        </div>
      {/each}
    {/if}

    {#if isLarge}
      <Dialog title="Table of runs" wide oncancel={() => (isLarge = false)}>
        {#if table}
          <Grid
            bind:this={largeGrid}
            label="Table of runs"
            {table}
            lines={14}
            {hasNames}
            {misfits}
            ontable={edit}
            onpasted={paste}
          />
          <div class="row">
            {@render adders(table, () => largeGrid?.addRow())}
            <span class="grow small muted end">
              Type or press F2 to edit. Click and Shift+click row numbers to remove several.
            </span>
          </div>
        {/if}
        {#snippet actions()}<Button look="primary" onclick={() => (isLarge = false)}>Done</Button>{/snippet}
      </Dialog>
    {/if}
  {/snippet}
</Sources>
