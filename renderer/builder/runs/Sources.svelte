<!-- @component The ways to fill a table, and their dialogs. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import type { Snippet } from 'svelte';
  import { PerchError } from '../../../core/errors.ts';
  import { addedColumn } from '../../../core/forms/runs/case-folders.ts';
  import { withNamesBack } from '../../../core/forms/sweep/case-names.ts';
  import { isVisible, type Entry } from '../../../core/forms/sweep/folder.ts';
  import { definedNames } from '../../../core/forms/sweep/names.ts';
  import type { Target } from '../../../core/forms/sweep/place-rows.ts';
  import { readSource, ROWS_SOURCE } from '../../../core/forms/sweep/refill.ts';
  import { isFilled, withoutColumn, type CellPlace, type Table } from '../../../core/forms/sweep/table.ts';
  import { withoutAsking } from '../../../core/forms/sweep/understand.ts';
  import { markedValues } from '../../../core/submit/marked-comments.ts';
  import { basename, join, resolve } from '../../../core/submit/paths.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { perch } from '../../state/bridge.ts';
  import { computer } from '../../state/computer.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import { readText } from '../../state/text-files.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import MenuButton from '../../ui/MenuButton.svelte';
  import type { Filling } from './FillDialog.svelte';
  import FolderDialog from './FolderDialog.svelte';
  import ImportDialog, { type Source } from './ImportDialog.svelte';
  import RangesDialog from './RangesDialog.svelte';
  import SampleDialog from './SampleDialog.svelte';

  interface Props {
    table: Table | undefined;
    used: string[];
    onfilled: Filling['ontable'];
    onpasted: (table: Table) => void;
    children: Snippet<[buttons: Snippet]>;
  }

  let { table, used, onfilled, onpasted, children }: Props = $props();

  const draft = useJob();
  const { platform } = computer;
  let open: 'ranges' | 'sample' | (Source & { target?: Target; use?: typeof onpasted }) | Entry[] | undefined =
    $state.raw();
  const present = $derived({ columns: table?.columns ?? [], rows: table?.rows.filter(isFilled) ?? [] });
  const fill: Filling = $derived({ present, used, ontable: onfilled, onclose: () => (open = undefined) });
  const last = $derived(readSource(markedValues(draft.doc, ROWS_SOURCE)[0]));

  export async function openFile(path: string, sheet?: string): Promise<void> {
    const title = basename(path, platform);
    if (/\.(?:xl[st][xmb]?|f?ods)$/i.test(path))
      open = { title, path, sheet: await perch.readWorkbook({ path, sheet }) };
    else {
      const file = await readText(path);
      if (file) open = { title, file, text: file.text || '\n' };
    }
  }

  export function paste(text: string, at: CellPlace): void {
    const whole = table!;
    const isBlock = /[\t\n]/.test(text.trim());
    const width = text.split('\n')[0]!.split('\t').length;
    const isOfNames = width === whole.columns.length || (width === 1 && (at.row < whole.rows.length || !isBlock));
    // Rows from elsewhere have no cell for the names that Perch gives, so they land beside those.
    const added = at.column === 0 && isOfNames ? undefined : addedColumn(draft.doc, whole);
    const place = added
      ? { table: withoutColumn(whole, 0), at: { ...at, column: Math.max(0, at.column - 1) } }
      : { table: whole, at };
    const names = whole.rows.map(([name]) => name);
    const use = (pasted: Table): void => onpasted(added ? withNamesBack(pasted, added, names) : pasted);
    const source = { title: 'Pasted cells', text, isPasted: true };
    const target: Target = { way: 'paste', ...place, taken: definedNames(draft.doc) };
    const isFirst = isBlock && present.rows.length === 0 && place.at.column === 0;
    const pasted = isFirst ? undefined : withoutAsking(source, target);
    if (pasted) use(pasted);
    else open = isFirst ? source : { ...source, target, use };
  }

  async function openFolder(path: string): Promise<void> {
    const listing = (await perch.findFacts([{ kind: 'listing', name: path }])).listing.get(path);
    if (!listing) throw new PerchError('file-failed', `Perch cannot list ${path}. Check that you may read it.`);
    draft.settleBeside(path);
    open = listing.filter(isVisible).map((entry) => ({ ...entry, path: join(path, entry.name, platform) }));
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
    { label: 'Latin hypercube sample…', run: () => (open = 'sample') },
  ];
</script>

{#snippet buttons()}
  <MenuButton icon={ChevronDown} items={sources}>Fill from</MenuButton>
  {#if last}
    {const { path, sheet } = $derived(last)}
    <Button
      icon={RefreshCw}
      label="Fill again from {basename(path, platform)}"
      onclick={() => attempt(() => openFile(resolve(draft.folder, path, platform), sheet))}
    >
      Fill again
    </Button>
  {/if}
{/snippet}

{@render children(buttons)}
{#if open === 'ranges'}
  <RangesDialog {...fill} />
{:else if open === 'sample'}
  <SampleDialog {...fill} />
{:else if Array.isArray(open)}
  <FolderDialog entries={open} {...fill} />
{:else if open}
  <ImportDialog source={open} target={open.target} {...fill} ontable={open.use ?? onfilled} />
{/if}
