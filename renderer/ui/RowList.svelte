<!-- @component Rows to add, change and remove. Enter starts the next row, and Alt with an arrow moves this one. -->
<script lang="ts" generics="Row">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { tick, type Snippet } from 'svelte';
  import Button from './Button.svelte';
  import Messages from './Messages.svelte';
  import { RowKeys } from './row-keys.ts';

  interface Props {
    /** What a row is, in lower case. */
    noun: string;
    rows: readonly Row[];
    onrows: (rows: Row[]) => void;
    blank: Row;
    addLabel?: string;
    row: Snippet<[row: Row, change: (row: Row) => void, number: number]>;
    /** Buttons before the one that adds a row. */
    actions?: Snippet;
  }

  let { noun, rows, onrows, blank, addLabel = `Add ${noun}`, row, actions }: Props = $props();
  let list: HTMLElement;
  const keys = new RowKeys();

  async function change(changed: Row[], focus: number): Promise<void> {
    onrows(changed);
    await tick();
    const item = list.querySelectorAll('li')[Math.min(focus, rows.length - 1)];
    (item?.querySelector('input') ?? list.querySelector<HTMLElement>('.actions > button:last-child'))?.focus();
  }

  function insertAt(index: number): void {
    keys.insert(index);
    void change(rows.toSpliced(index, 0, blank), index);
  }

  function remove(index: number): void {
    keys.remove(index);
    void change(rows.toSpliced(index, 1), index);
  }

  function move(from: number, to: number): void {
    keys.swap(from, to);
    void change(rows.with(from, rows[to]!).with(to, rows[from]!), to);
  }

  function onkeydown(event: KeyboardEvent, index: number): void {
    if (!(event.target instanceof HTMLInputElement) || event.ctrlKey || event.metaKey || event.isComposing) return;
    const to = index + ((event.altKey && { ArrowUp: -1, ArrowDown: 1 }[event.key]) || 0);
    if (event.key === 'Enter') insertAt(index + 1);
    else if (to !== index && to in rows) move(index, to);
    else return;
    event.preventDefault();
  }
</script>

<div class="stack" bind:this={list}>
  {#if rows.length > 0}
    <ul class="plain-list stack">
      {#each rows as each, index (keys.at(index))}
        <!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
        <li class="stack" onkeydown={(event) => onkeydown(event, index)}>
          <Messages>
            <div class="row">
              {@render row(each, (changed) => onrows(rows.with(index, changed)), index + 1)}
              <Button look="subtle" icon={X} label="Remove {noun} {index + 1}" onclick={() => remove(index)} />
            </div>
          </Messages>
        </li>
      {/each}
    </ul>
  {/if}
  <div class="actions row wrap">
    {@render actions?.()}
    <Button look={actions ? 'link' : 'plain'} icon={actions ? undefined : Plus} onclick={() => insertAt(rows.length)}>
      {addLabel}
    </Button>
  </div>
</div>

<style>
  ul,
  li,
  li > .row {
    gap: 4px;
  }
</style>
