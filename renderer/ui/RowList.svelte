<!-- @component Rows to add, change and remove. Enter starts the next row, and Alt with an arrow moves this one. -->
<script lang="ts" generics="Row">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { tick, type Snippet } from 'svelte';
  import Button from './Button.svelte';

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

  async function change(changed: Row[], focus: number): Promise<void> {
    onrows(changed);
    await tick();
    const item = list.querySelectorAll('li')[Math.min(focus, rows.length - 1)];
    (item?.querySelector('input') ?? list.querySelector<HTMLElement>('.actions > button:last-child'))?.focus();
  }

  const insertAt = (index: number): Promise<void> => change(rows.toSpliced(index, 0, blank), index);

  function onkeydown(event: KeyboardEvent, index: number): void {
    if (!(event.target instanceof HTMLInputElement) || event.ctrlKey || event.metaKey || event.isComposing) return;
    const to = index + ((event.altKey && { ArrowUp: -1, ArrowDown: 1 }[event.key]) || 0);
    if (event.key === 'Enter') void insertAt(index + 1);
    else if (to !== index && to in rows) void change(rows.with(index, rows[to]!).with(to, rows[index]!), to);
    else return;
    event.preventDefault();
  }
</script>

<div class="stack" bind:this={list}>
  {#if rows.length > 0}
    <ul class="plain-list stack">
      {#each rows as each, index (index)}
        <!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
        <li class="row" onkeydown={(event) => onkeydown(event, index)}>
          {@render row(each, (changed) => onrows(rows.with(index, changed)), index + 1)}
          <Button
            look="subtle"
            icon={X}
            label="Remove {noun} {index + 1}"
            onclick={() => change(rows.toSpliced(index, 1), index)}
          />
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
  li {
    gap: 4px;
  }
</style>
