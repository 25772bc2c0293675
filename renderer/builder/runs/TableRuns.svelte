<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import Maximize from '@lucide/svelte/icons/maximize-2';
  import Plus from '@lucide/svelte/icons/plus';
  import type { RunsOf } from '../../../core/forms/runs.ts';
  import { PerchError } from '../../../core/errors.ts';
  import { basename, join, resolve } from '../../../core/submit/paths.ts';
  import { isVisible, type Entry } from '../../../core/forms/sweep/folder.ts';
  import { definedNames } from '../../../core/forms/sweep/names.ts';
  import { mixedDecimals, withDecimalPoints } from '../../../core/forms/sweep/number-questions.ts';
  import type { Target } from '../../../core/forms/sweep/place-rows.ts';
  import { isFilled, withColumns, type CellPlace, type Table } from '../../../core/forms/sweep/table.ts';
  import { withoutAsking } from '../../../core/forms/sweep/understand.ts';
  import { listInWords, plural } from '../../../core/words.ts';
  import { isHeldByPerch } from '../../documents/job-copy.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { readListAsTable } from '../../documents/rows.ts';
  import { pathOf, perch } from '../../state/bridge.ts';
  import { computer } from '../../state/computer.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import { readText } from '../../state/text-files.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import DropZone from '../../ui/DropZone.svelte';
  import MenuButton from '../../ui/MenuButton.svelte';
  import Notice from '../../ui/Notice.svelte';
  import CountField from './CountField.svelte';
  import FolderDialog from './FolderDialog.svelte';
  import Grid from './Grid.svelte';
  import ImportDialog, { type Source } from './ImportDialog.svelte';
  import RangesDialog from './RangesDialog.svelte';
  import { TableRows } from './table-rows.svelte.ts';

  let { runs, onruns }: { runs: RunsOf<'table'>; onruns: (runs: RunsOf<'table'>) => void } = $props();

  const draft = useJob();
  const rows = new TableRows(
    () => runs,
    (changed) => onruns(changed),
  );
  // A list that HTCondor misreads has a notice of its own. An edit in the grid would make the misreading permanent.
  const isMisread = $derived(
    Boolean(runs.file) && draft.analysis.diagnostics.some(({ command, fileFix }) => command === 'queue' && fileFix),
  );
  const table = $derived(isMisread ? undefined : rows.table);
  const bare = $derived(rows.bare);
  const present = $derived({ columns: table?.columns ?? [], rows: table?.rows.filter(isFilled) ?? [] });
  const mixed = $derived(table && mixedDecimals(table));
  let open: 'ranges' | (Source & { target?: Target }) | Entry[] | undefined = $state.raw();
  let isLarge = $state(false);
  let grid: Grid | undefined = $state();
  let largeGrid: Grid | undefined = $state();
  let isRepeated = false;
  const showsCount = $derived.by(() => (isRepeated ||= runs.count !== ''));

  const onclose = (): void => (open = undefined);
  const fill = $derived({ present, ontable: (filled: Table) => rows.set(filled), onclose });
  const edit = (changed: Table, renamed?: [string, string]): void =>
    rows.set(changed, { renamed, leftBare: bare.map((name) => (name === renamed?.[0] ? renamed[1] : name)) });
  const macros = (names: string[]): string => listInWords(names.map((name) => `$(${name})`));

  async function openFile(path: string): Promise<void> {
    const title = basename(path, computer.platform);
    if (/\.(?:xl[st][xmb]?|f?ods)$/i.test(path)) open = { title, path, sheet: await perch.readWorkbook({ path }) };
    else {
      const file = await readText(path);
      if (file) open = { title, file, text: file.text || '\n' };
    }
  }

  function paste(text: string, at: CellPlace): void {
    const isBlock = /[\t\n]/.test(text.trim());
    const source = { title: 'Pasted cells', text, isPasted: true };
    const target: Target = { way: 'paste', at, table: table!, taken: definedNames(draft.doc) };
    const isFirst = isBlock && present.rows.length === 0 && at.column === 0;
    const pasted = isFirst ? undefined : withoutAsking(source, target);
    if (pasted) edit(pasted);
    else open = isFirst ? source : { ...source, target };
  }

  async function openFolder(path: string): Promise<void> {
    const listing = (await perch.findFacts([{ kind: 'listing', name: path }])).listing.get(path);
    if (!listing) throw new PerchError('file-failed', `Perch cannot list ${path}. Check that you may read it.`);
    draft.settleBeside(path);
    open = listing.filter(isVisible).map((entry) => ({ ...entry, path: join(path, entry.name, computer.platform) }));
  }

  const sources = [
    {
      label: 'Excel or CSV file…',
      run: () => draft.pick('Choose a workbook or a CSV file', 'file', ([path]) => openFile(path!)),
    },
    { label: 'Pasted cells…', run: () => (open = { title: 'Pasted cells', text: '', isPasted: true }) },
    {
      label: 'A folder’s files or subfolders…',
      run: () => draft.pick('Choose a folder', 'folders', ([path]) => openFolder(path!)),
    },
    { label: 'Ranges and combinations…', run: () => (open = 'ranges') },
  ];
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

<DropZone onfiles={([file]) => file && attempt(() => openFile(pathOf(file)))}>
  <div class="row">
    <MenuButton icon={ChevronDown} items={sources}>Fill from</MenuButton>
    {#if table}
      {@render adders(table, () => grid?.addRow())}
      <span class="grow small muted end">{plural(present.rows.length, 'row')}</span>
      <Button look="subtle" icon={Maximize} label="Open the table larger" onclick={() => (isLarge = true)} />
    {/if}
  </div>
  {#if table}
    <Grid bind:this={grid} label="Table of runs" {table} lines={6} ontable={edit} onpasted={paste} />
    <p class="small muted">
      {#if table.rows.length === 0}Type or paste here, or drop a workbook.{/if}
      Put {macros(table.columns.slice(0, 1))} in an argument or a file name to use that column.
      {#if runs.file && isHeldByPerch(runs.file)}Saving puts the rows in a file beside the job.
      {:else if runs.file}The rows are in {runs.file}.{/if}
    </p>
  {:else if rows.problem && !isMisread}
    <Notice tone="warning">
      {rows.problem}
      {#snippet actions()}
        <Button
          small
          onclick={() => attempt(() => readListAsTable(draft, resolve(draft.folder, runs.file!, computer.platform)))}
        >
          Read it as a table
        </Button>
      {/snippet}
    </Notice>
  {/if}
</DropZone>
{#if table && mixed}
  <Notice tone="warning">
    {macros([table.columns[mixed.column]!])} has both {mixed.point} and {mixed.comma}. A program reads only one kind.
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

{#if isLarge}
  <Dialog title="Table of runs" wide oncancel={() => (isLarge = false)}>
    {#if table}
      <Grid bind:this={largeGrid} label="Table of runs" {table} lines={14} ontable={edit} onpasted={paste} />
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
{#if open === 'ranges'}
  <RangesDialog {...fill} />
{:else if Array.isArray(open)}
  <FolderDialog entries={open} {...fill} />
{:else if open}
  <ImportDialog source={open} target={open.target} {...fill} ontable={open.target ? edit : fill.ontable} />
{/if}
