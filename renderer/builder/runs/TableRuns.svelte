<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import Maximize from '@lucide/svelte/icons/maximize-2';
  import Plus from '@lucide/svelte/icons/plus';
  import type { RunsOf } from '../../../core/builders/runs.ts';
  import { PerchError } from '../../../core/errors.ts';
  import { basename, join } from '../../../core/submit/paths.ts';
  import { isVisible, type Entry } from '../../../core/sweep/folder.ts';
  import { definedNames } from '../../../core/sweep/names.ts';
  import { withColumns } from '../../../core/sweep/table-edits.ts';
  import { isFilled, type Table } from '../../../core/sweep/table.ts';
  import { listInWords, plural } from '../../../core/words.ts';
  import { pathOf, perch } from '../../state/bridge.ts';
  import { computer } from '../../state/computer.ts';
  import { draft } from '../../state/draft.svelte.ts';
  import { isHeldByPerch } from '../../state/item-file.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import DropZone from '../../ui/DropZone.svelte';
  import MenuButton from '../../ui/MenuButton.svelte';
  import Notice from '../../ui/Notice.svelte';
  import { pick, settleBeside } from '../fields/picking.ts';
  import CountField from './CountField.svelte';
  import FolderDialog from './FolderDialog.svelte';
  import Grid from './Grid.svelte';
  import ImportDialog, { type Source } from './ImportDialog.svelte';
  import RangesDialog from './RangesDialog.svelte';
  import { TableRows } from './table-rows.svelte.ts';

  let { runs, onruns }: { runs: RunsOf<'table'>; onruns: (runs: RunsOf<'table'>) => void } = $props();

  const rows = new TableRows(
    () => runs,
    (changed) => onruns(changed),
  );
  const table = $derived(rows.table);
  const bare = $derived(rows.bare);
  const present = $derived({ columns: table?.columns ?? [], rows: table?.rows.filter(isFilled) ?? [] });
  let open: 'large' | 'ranges' | Source | Entry[] | undefined = $state.raw();
  let isRepeated = false;
  const showsCount = $derived.by(() => (isRepeated ||= runs.count !== ''));

  const onclose = (): void => (open = undefined);
  const fill = $derived({ present, ontable: (filled: Table) => rows.set(filled), onclose });
  const edit = (changed: Table, renamed?: [string, string]): void =>
    rows.set(changed, { renamed, leftBare: bare.map((name) => (name === renamed?.[0] ? renamed[1] : name)) });
  const macros = (names: string[]): string => listInWords(names.map((name) => `$(${name})`));

  async function openFile(path: string): Promise<void> {
    const title = basename(path, computer.platform);
    open = /\.(?:xls[xmb]?|ods)$/i.test(path)
      ? { title, path, sheet: await perch.readWorkbook({ path }) }
      : { title, text: (await perch.readTextFile(path)).text };
  }

  async function openFolder(path: string): Promise<void> {
    const listing = (await perch.findFacts([{ kind: 'listing', name: path }])).listing.get(path);
    if (!listing) throw new PerchError('file-failed', `Perch cannot list ${path}. Check that you may read it.`);
    settleBeside(path);
    open = listing.filter(isVisible).map((entry) => ({ ...entry, path: join(path, entry.name, computer.platform) }));
  }

  const sources = [
    {
      label: 'Excel or CSV file…',
      run: () => pick('Choose a workbook or a CSV file', 'file', ([path]) => openFile(path!)),
    },
    { label: 'Pasted cells…', run: () => (open = { title: 'Pasted cells', text: '' }) },
    {
      label: 'A folder’s files or subfolders…',
      run: () => pick('Choose a folder', 'folders', ([path]) => openFolder(path!)),
    },
    { label: 'Ranges and combinations…', run: () => (open = 'ranges') },
  ];
</script>

{#snippet addColumn(shown: Table)}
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
      {@render addColumn(table)}
      <span class="grow small muted count">{plural(present.rows.length, 'row')}</span>
      <Button look="subtle" icon={Maximize} label="Open the table larger" onclick={() => (open = 'large')} />
    {/if}
  </div>
  {#if table}
    <Grid
      label="Table of runs"
      {table}
      lines={6}
      ontable={edit}
      onfirstpaste={(text) => (open = { title: 'Pasted cells', text })}
    />
    <p class="small muted">
      {#if table.rows.length === 0}Type or paste here, or drop a workbook.{/if}
      Put {macros(table.columns.slice(0, 1))} in an argument or a file name to use that column.
      {#if runs.file && isHeldByPerch(runs.file)}Saving puts the rows in a file beside the job.
      {:else if runs.file}The rows are in {runs.file}.{/if}
    </p>
  {:else if rows.problem}
    <Notice tone="warning">{rows.problem}</Notice>
  {/if}
</DropZone>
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

{#if open === 'ranges'}
  <RangesDialog {...fill} />
{:else if open === 'large'}
  <Dialog title="Table of runs" wide oncancel={onclose}>
    {#if table}
      <Grid label="Table of runs" {table} lines={14} ontable={edit} />
      <div class="row">
        {@render addColumn(table)}
        <span class="grow small muted count">
          Type or press F2 to edit. Insert adds a row, and Ctrl+Delete removes one.
        </span>
      </div>
    {/if}
    {#snippet actions()}<Button look="primary" onclick={onclose}>Done</Button>{/snippet}
  </Dialog>
{:else if Array.isArray(open)}
  <FolderDialog entries={open} {...fill} />
{:else if open}
  <ImportDialog source={open} {...fill} />
{/if}

<style>
  .count {
    text-align: end;
  }
</style>
