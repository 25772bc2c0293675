<!-- @component A table's cells, with a spreadsheet's keys. Without `ontable` it only shows them. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { columnNames, definedNames } from '../../../core/forms/sweep/names.ts';
  import {
    withCell,
    withoutColumn,
    withoutRows,
    withRowAt,
    type CellPlace,
    type Table,
  } from '../../../core/forms/sweep/table.ts';
  import { sameName } from '../../../core/text.ts';
  import { refuseText } from '../../../core/amounts.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import { FieldScope } from '../../ui/field-scope.svelte.ts';
  import FieldMessage from '../../ui/FieldMessage.svelte';
  import { Typing } from '../../ui/typing.svelte.ts';
  import VirtualRows from '../../ui/VirtualRows.svelte';
  import ColumnName from './ColumnName.svelte';

  interface Props {
    label: string;
    table: Table;
    /** The most rows in view. */
    lines: number;
    ontable?: (table: Table, renamed?: [string, string]) => void;
    /** Takes what is pasted from that cell on. */
    onpasted?: (text: string, at: CellPlace) => void;
    /** It opens at this row, to show where new ones land. */
    firstNew?: number;
  }

  let { label, table, lines, ontable, onpasted, firstNew = 0 }: Props = $props();

  const draft = useJob();
  const ROW_HEIGHT = 28;
  let frame: HTMLElement;
  // svelte-ignore state_referenced_locally (only where it opens)
  let wanted = $state({ row: firstNew && firstNew + lines - 3, column: 0 });
  /** The rows that are picked by their numbers, to be removed together. */
  let picked: { table: Table; from: number; to: number } | undefined = $state.raw();
  let box: HTMLInputElement | undefined = $state();
  // The row after the last is where a new one is typed.
  const count = $derived(table.rows.length + (ontable ? 1 : 0));
  const at = $derived({
    row: Math.max(0, Math.min(wanted.row, count - 1)),
    column: Math.max(0, Math.min(wanted.column, table.columns.length - 1)),
  });
  const cell = $derived(table.rows[at.row]?.[at.column] ?? '');
  const [firstPicked, lastPicked] = $derived(
    picked?.table === table ? [Math.min(picked.from, picked.to), Math.max(picked.from, picked.to)] : [-1, -1],
  );
  const isPicked = (row: number): boolean => row >= firstPicked && row <= lastPicked;
  const numberWidth = $derived((ontable ? 40 : 20) + 8 * String(count).length);
  const widths = $derived(
    table.columns.map((name, column) => {
      const longest = Math.max(name.length + 4, ...table.rows.slice(0, 100).map((row) => row[column]!.length));
      return Math.min(240, 18 + 7.5 * longest);
    }),
  );

  const focusGrid = (): void => frame.querySelector<HTMLElement>('[role=grid]')!.focus();
  const put = (text: string): void => void (text !== cell && ontable?.(withCell(table, at, text)));

  const id = $props.id();
  const scope = new FieldScope({ showsMessages: true });
  const typing = new Typing(() => ({ id, element: box, value: cell, write: put, waits: true }));
  const isEditing = $derived(typing.typed !== undefined);

  /** Starts typing in a new row under the last. */
  export function addRow(): void {
    if (!commit()) return;
    wanted = { row: table.rows.length, column: 0 };
    typing.type('');
  }

  function pick(row: number, { shiftKey }: MouseEvent): void {
    if (!commit()) return;
    const from = !shiftKey ? row : picked?.table === table ? picked.from : Math.min(at.row, table.rows.length - 1);
    picked = { table, from, to: row };
    wanted = { ...at, row };
  }

  /** Removes that row, or all the picked ones if it is among them. */
  function remove(row: number): void {
    const [first, last] = isPicked(row) ? [firstPicked, lastPicked] : [row, row];
    if (row === at.row) typing.end();
    if (!commit()) return;
    ontable!(withoutRows(table, first, last));
    focusGrid();
  }

  function move(rows: number, columns: number): void {
    if (!commit()) return;
    wanted = { row: at.row + rows, column: at.column + columns };
    frame.querySelector('.names')!.children[at.column + 1]!.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }

  /** False if the cell's text is refused, which then stays the current one. */
  function commit(): boolean {
    typing.commit();
    if (isEditing) void typing.show();
    return !isEditing;
  }

  function whileTyping(event: KeyboardEvent): void {
    const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1, Tab: 0, Escape: 0 }[event.key];
    if (step === undefined || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === 'Escape') typing.end();
    if (!commit()) return;
    focusGrid();
    if (event.key !== 'Tab') move(step, 0);
    else if (event.shiftKey || at.column < table.columns.length - 1) move(0, event.shiftKey ? -1 : 1);
    else move(1, -at.column);
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget) return;
    const { key } = event;
    // AltGr, which types \ and @ on many keyboards, arrives as Ctrl+Alt.
    const isCommand = event.metaKey || event.ctrlKey !== event.altKey;
    if (key === 'ArrowLeft' || key === 'ArrowRight') move(0, key === 'ArrowLeft' ? -1 : 1);
    else if (!ontable) return;
    else if (key === 'Delete' && (isCommand || isPicked(at.row))) remove(at.row);
    else if (key === 'Insert') ontable(withRowAt(table, at.row));
    else if (isCommand) return;
    else if (key === 'Delete' || key === 'Backspace') put('');
    else if (key === 'Enter' || key === 'F2') typing.type(cell);
    else if (key.length === 1) typing.type(key);
    else return;
    event.preventDefault();
  }

  function onpaste(event: ClipboardEvent): void {
    const text = event.clipboardData!.getData('text/plain');
    const isBlock = /[\t\n]/.test(text.replace(/\r?\n$/, ''));
    // A box takes a few words itself, but would run several cells together.
    if (!onpasted || (event.target instanceof HTMLInputElement && (!isBlock || event.target !== box))) return;
    event.preventDefault();
    typing.end();
    focusGrid();
    if (text.trim()) onpasted(text, at);
    else if (text && !isBlock) put('');
  }

  function oncopy(event: ClipboardEvent): void {
    if (event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    event.clipboardData!.setData('text/plain', cell);
  }

  function rename(column: number, typed: string): void {
    const others = table.columns.toSpliced(column, 1);
    if (!/[a-z\d]/i.test(typed.normalize('NFKD'))) refuseText('Name the column with the letters A to Z.');
    if (others.some((name) => sameName(name, typed.trim())))
      refuseText(`Another column is named ${typed.trim()}. Choose a different name.`);
    const old = table.columns[column]!;
    const [name] = typed === old ? [old] : (columnNames([typed], [...definedNames(draft.doc), ...others]) as [string]);
    if (name !== old) ontable!({ ...table, columns: table.columns.with(column, name) }, [old, name]);
  }

  function startTyping(input: HTMLInputElement): void {
    input.focus();
    input.setSelectionRange(input.value.length, input.value.length);
  }
</script>

<div
  bind:this={frame}
  class="frame"
  style:height="{(Math.min(lines, Math.max(count, 3)) + 1) * ROW_HEIGHT + 18}px"
  style:--columns="{numberWidth}px {widths.map((width) => `minmax(${width}px, ${width}fr)`).join(' ')}"
  style:--rows-width="{widths.reduce((sum, width) => sum + width, numberWidth)}px"
>
  <VirtualRows
    role="grid"
    aria-label={label}
    aria-rowcount={count + 1}
    aria-readonly={!ontable}
    {count}
    rowHeight={ROW_HEIGHT}
    current={at.row}
    onmove={(row) => commit() && ([wanted, picked] = [{ ...at, row }, undefined])}
    {onkeydown}
    {onpaste}
    {oncopy}
  >
    {#snippet header()}
      <div role="row" class="names" aria-rowindex="1">
        <span role="columnheader"><span class="visually-hidden">Row</span></span>
        {#each table.columns as name, column (column)}
          <span role="columnheader" class="mono">
            {#if ontable}
              <ColumnName label="Name of column {column + 1}" {name} onname={(typed) => rename(column, typed)} />
              {#if table.columns.length > 1}
                <Button
                  look="subtle"
                  small
                  icon={X}
                  label="Remove column {name}"
                  onclick={() => ontable(withoutColumn(table, column))}
                />
              {/if}
            {:else}{name}{/if}
          </span>
        {/each}
      </div>
    {/snippet}
    {#snippet row(index, attributes)}
      <div
        role="row"
        class={{ picked: isPicked(index), current: index === at.row }}
        aria-rowindex={index + 2}
        {...attributes}
      >
        {#if ontable && index < table.rows.length}
          <span role="rowheader" class="small muted removable">
            <Button
              look="subtle"
              small
              icon={X}
              tabindex={-1}
              label={isPicked(index) && lastPicked > firstPicked
                ? `Remove rows ${firstPicked + 1} to ${lastPicked + 1}`
                : `Remove row ${index + 1}`}
              onclick={() => remove(index)}
            />
            <span role="presentation" class="grow" onpointerdown={(event) => pick(index, event)}>{index + 1}</span>
          </span>
        {:else}
          <span role="rowheader" class="small muted">{index < table.rows.length ? index + 1 : '+'}</span>
        {/if}
        {#each table.columns as name, column (column)}
          {const isCurrent = $derived(index === at.row && column === at.column)}
          <!-- svelte-ignore a11y_interactive_supports_focus (the grid holds the focus) -->
          <span
            role="gridcell"
            class="mono"
            aria-selected={isCurrent}
            onpointerdown={() => {
              if (!isCurrent && !commit()) return;
              [wanted, picked] = [{ row: index, column }, undefined];
            }}
            ondblclick={() => ontable && !isEditing && typing.type(cell)}
          >
            {#if isCurrent && isEditing}
              <input
                bind:this={box}
                aria-label="{name}, row {index + 1}"
                spellcheck="false"
                value={typing.text}
                oninput={({ currentTarget }) => typing.type(currentTarget.value)}
                onkeydown={whileTyping}
                onblur={() => typing.leave()}
                {...typing.attributes}
                {@attach startTyping}
              />
            {:else}<span class="text">{table.rows[index]?.[column]}</span>{/if}
          </span>
        {/each}
      </div>
    {/snippet}
  </VirtualRows>
</div>
{#each scope.marked as field (field)}<FieldMessage {field} />{/each}

<style>
  .frame {
    display: flex;
    flex: none;
    flex-direction: column;
    overflow: hidden;
    border: 1px solid var(--control-line);
    border-radius: var(--radius);
    background: var(--control);
  }
  [role='row'] {
    display: grid;
    grid-template-columns: var(--columns);
  }
  [role='row'] > span {
    display: flex;
    align-items: center;
    min-width: 0;
    padding: 0 8px;
    border: solid var(--line);
    border-width: 0 1px 1px 0;
    font-size: 12px;
    user-select: none;
  }
  .names {
    position: sticky;
    top: 0;
    z-index: 1;
    height: var(--row-height);
  }
  .names > span,
  [role='rowheader'] {
    background: var(--surface);
  }
  [role='row'].names > span {
    padding-right: 0;
    color: var(--code-macro);
    font-weight: 600;
  }
  [role='rowheader'] {
    justify-content: end;
  }
  [role='row'] > .removable {
    padding: 0 0 0 2px;
  }
  .removable > span {
    align-self: stretch;
    align-content: center;
    padding-right: 8px;
    text-align: end;
  }
  [role='row']:not(:hover, .current) .removable > :global(button) {
    opacity: 0;
  }
  [role='row'].picked > span {
    background: var(--accent-soft);
  }
  @media (forced-colors: active) {
    .picked {
      outline: 1px solid Highlight;
      outline-offset: -1px;
    }
  }
  .text {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: pre;
  }
  .frame :global(input) {
    flex: 1;
    width: 0;
    padding: 0;
    border: 0;
    background: none;
    color: inherit;
    font: inherit;
  }
  .frame :global([aria-invalid]) {
    text-decoration: underline wavy var(--danger);
  }
  [role='gridcell'] input,
  .frame :global([role='grid']) {
    outline: none;
  }
  .frame :global([role='grid']:focus [aria-selected='true']),
  [role='gridcell']:focus-within {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
</style>
