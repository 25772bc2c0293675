<!-- @component Shows what was understood of a workbook, a CSV file or a paste, and lets the user correct it. -->
<script lang="ts" module>
  import type { Sheet, TextFile } from '../../../core/api/workspace.ts';
  import {
    readDelimited,
    separators,
    type DelimitedText,
    type Separator,
  } from '../../../core/forms/sweep/delimited.ts';

  export type Source = { title: string; file?: TextFile } & (DelimitedText | { path: string; sheet: Sheet });
</script>

<script lang="ts">
  import { untrack } from 'svelte';
  import { PerchError, toFailure } from '../../../core/errors.ts';
  import { pathValue } from '../../../core/forms/files.ts';
  import { rowName, wordsOf, type Cells } from '../../../core/forms/sweep/cells.ts';
  import type { Interview } from '../../../core/forms/sweep/interview.ts';
  import type { Target } from '../../../core/forms/sweep/place-rows.ts';
  import { ROWS_SOURCE, sourceText } from '../../../core/forms/sweep/refill.ts';
  import { understand, type Header, type Understood } from '../../../core/forms/sweep/understand.ts';
  import { fromLiteral } from '../../../core/submit/literal.ts';
  import { relative } from '../../../core/submit/paths.ts';
  import EncodingButton from '../../documents/EncodingButton.svelte';
  import { useJob } from '../../documents/job.svelte.ts';
  import { analyst } from '../../state/analyst.svelte.ts';
  import { perch } from '../../state/bridge.ts';
  import { computer } from '../../state/computer.ts';
  import Select from '../../ui/Select.svelte';
  import FillDialog, { type Filling } from './FillDialog.svelte';

  interface Props extends Filling {
    source: Source;
    target?: Target;
  }

  let { source, ...fill }: Props = $props();

  const draft = useJob();
  // Taken once: each new analysis of the job renews the props, and must not undo the choice of a sheet.
  const first = untrack(() => source);
  let sheet = $state.raw('sheet' in first ? first.sheet : undefined);
  let text = $state('text' in first ? first.text : '');
  let file = $state.raw(first.file);
  let separator: Separator | undefined = $state();
  let chosen: { cells: Cells | undefined; header: Header } | undefined = $state.raw();

  const { cells, problem } = $derived.by((): { cells?: Cells; problem?: string } => {
    try {
      if (sheet) return sheet.problem ? { problem: sheet.problem } : { cells: sheet };
      return text ? { cells: readDelimited({ ...source, text }, separator) } : {};
    } catch (error) {
      return { problem: toFailure(error).message };
    }
  });
  const header = $derived(chosen?.cells === cells ? chosen?.header : undefined);
  const headerOptions = $derived([
    { value: 'none', label: 'None: every row is a run' },
    ...(cells?.rows ?? []).slice(0, 50).map((row) => ({
      value: String(row.number),
      label: `${rowName(row)}: ${wordsOf(row)}`,
    })),
  ]);

  const notes = $derived.by(() => {
    const path = 'path' in source ? source.path : file?.path;
    // A job that has no folder yet may be saved anywhere.
    const way = path && (draft.isHomeless ? path : pathValue(relative(draft.folder, path, computer.platform)));
    return way
      ? { [ROWS_SOURCE]: sourceText(fromLiteral(way), sheet && sheet.names.length > 1 ? sheet.name : undefined) }
      : {};
  });

  function make(target: Target, interview: Interview): Understood | undefined {
    if (problem) throw new PerchError('sweep-source', problem);
    return cells && understand(cells, target, interview, header);
  }

  function chooseHeader(row: string): void {
    chosen = { cells, header: row === 'none' ? row : Number(row) };
  }

  function reread(again: TextFile): void {
    [file, text] = [again, again.text];
    // It may be the job's item file too.
    analyst.lookAtDiskAgain();
  }

  async function chooseSheet(name: string): Promise<void> {
    if (!('path' in source)) return;
    sheet = await perch
      .readWorkbook({ path: source.path, sheet: name })
      .catch((error: unknown) => ({ names: source.sheet.names, name, rows: [], problem: toFailure(error).message }));
  }
</script>

<FillDialog title={source.title} {make} {notes} subject={cells} {...fill}>
  {#snippet children(made)}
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
            value={separator ?? cells?.separator ?? ','}
            options={Object.entries(separators).map(([value, label]) => ({ value, label }))}
            onvalue={(value) => (separator = value as Separator)}
          />
        </label>
      {/if}
      {#if cells}
        <label class="row">
          Column names
          <Select
            value={String(header ?? made?.header ?? cells.rows[0]?.number ?? 'none')}
            options={headerOptions}
            onvalue={chooseHeader}
          />
        </label>
      {/if}
      {#if file}<EncodingButton path={file.path} encoding={file.encoding} onfile={reread} />{/if}
    </div>
  {/snippet}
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
