<!-- @component A table's cells, with a spreadsheet's keys. Without `ontable` it only shows them. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Misfit } from '../../../core/forms/decks/formats.ts';
  import { withoutColumn, type CellPlace, type Table } from '../../../core/forms/sweep/table.ts';
  import Button from '../../ui/Button.svelte';
  import { FieldScope } from '../../ui/field-scope.svelte.ts';
  import FieldMessage from '../../ui/FieldMessage.svelte';
  import VirtualRows from '../../ui/VirtualRows.svelte';
  import ColumnName from './ColumnName.svelte';
  import { GridCursor } from './grid-cursor.svelte.ts';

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
    /** Perch fills the first column with the cases' names. */
    hasNames?: boolean;
    misfits?: readonly Misfit[];
    /** Told which row is current. */
    onrow?: (row: number) => void;
  }

  let { label, table, lines, ontable, onpasted, firstNew = 0, hasNames = false, misfits = [], onrow }: Props = $props();

  const ROW_HEIGHT = 28;
  let frame: HTMLElement;
  const id = $props.id();
  const scope = new FieldScope({ showsMessages: true });
  // svelte-ignore state_referenced_locally (only where it opens)
  const cursor = new GridCursor(
    () => ({ id, frame, table, ontable, onpasted, hasNames }),
    firstNew && firstNew + lines - 3,
  );
  const { typing } = cursor;
  const { at, count, picked } = $derived(cursor);
  const numberWidth = $derived((ontable ? 40 : 20) + 8 * String(count).length);
  const widths = $derived(
    table.columns.map((name, column) => {
      const longest = Math.max(name.length + 4, ...table.rows.slice(0, 100).map((row) => row[column]!.length));
      return Math.min(240, 18 + 7.5 * longest);
    }),
  );
  const faults = $derived(new Map(misfits.map(({ row, column, words }) => [`${row} ${column}`, words])));

  export const addRow = (): void => cursor.addRow();
  export const show = (place: CellPlace): void => cursor.show(place);

  $effect(() => onrow?.(at.row));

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
    onmove={(row) => cursor.moveTo({ ...at, row })}
    onkeydown={(event) => cursor.onkeydown(event)}
    onpaste={(event) => cursor.onpaste(event)}
    oncopy={(event) => cursor.oncopy(event)}
  >
    {#snippet header()}
      <div role="row" class="names" aria-rowindex="1">
        <span role="columnheader"><span class="visually-hidden">Row</span></span>
        {#each table.columns as name, column (column)}
          <span role="columnheader" class="mono">
            {#if ontable}
              <ColumnName {table} {column} {ontable} />
              {#if hasNames ? column > 0 && table.columns.length > 2 : table.columns.length > 1}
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
        class={{ picked: cursor.isPicked(index), current: index === at.row }}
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
              label={cursor.isPicked(index) && picked.last > picked.first
                ? `Remove rows ${picked.first + 1} to ${picked.last + 1}`
                : `Remove row ${index + 1}`}
              onclick={() => cursor.remove(index)}
            />
            <span role="presentation" class="grow" onpointerdown={(event) => cursor.pick(index, event)}>
              {index + 1}
            </span>
          </span>
        {:else}
          <span role="rowheader" class="small muted">{index < table.rows.length ? index + 1 : '+'}</span>
        {/if}
        {#each table.columns as name, column (column)}
          {const isCurrent = $derived(index === at.row && column === at.column)}
          {const fault = $derived(faults.get(`${index} ${column}`))}
          <!-- svelte-ignore a11y_interactive_supports_focus (the grid holds the focus) -->
          <span
            role="gridcell"
            class={['mono', { unfit: fault }]}
            title={fault && `${name} ${fault}`}
            aria-selected={isCurrent}
            onpointerdown={() => cursor.moveTo({ row: index, column }, isCurrent)}
            ondblclick={() => ontable && !cursor.isEditing && typing.type(cursor.cell)}
          >
            {#if isCurrent && cursor.isEditing}
              <input
                bind:this={cursor.box}
                aria-label="{name}, row {index + 1}"
                spellcheck="false"
                value={typing.text}
                oninput={({ currentTarget }) => typing.type(currentTarget.value)}
                onkeydown={(event) => cursor.whileTyping(event)}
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
  .unfit {
    background: var(--danger-soft);
    color: var(--danger);
    text-decoration: underline wavy;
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
