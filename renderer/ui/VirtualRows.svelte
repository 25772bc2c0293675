<!-- @component A scroller that draws only the rows in view, with one of them current and moved by the keyboard. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';

  interface Props extends HTMLAttributes<HTMLDivElement> {
    count: number;
    rowHeight: number;
    /** For rows of unequal height: where each starts, and where the last ends. */
    tops?: readonly number[];
    current: number | undefined;
    /** So many rows after the current one are brought into view with it. */
    ahead?: number;
    /** The current row is brought back into view when the height changes. */
    followsHeight?: boolean;
    onmove: (index: number, event: KeyboardEvent) => void;
    /** Told which rows are drawn, `to` excluded. */
    onrange?: (from: number, to: number) => void;
    /** One row high, and it stays at the top. */
    header?: Snippet;
    /** The row's element takes `id` and `style`. */
    row: Snippet<[index: number, attributes: { id: string; style: string }]>;
  }

  let {
    count,
    rowHeight,
    tops,
    current,
    ahead = 0,
    followsHeight = false,
    onmove,
    onrange,
    header,
    row,
    onkeydown,
    ...rest
  }: Props = $props();

  const SPARE_ROWS = 6;
  const id = $props.id();
  let scroller: HTMLDivElement;
  let height = $state(0);
  let scrolled = $state(0);
  const top = $derived(header ? rowHeight : 0);
  const topOf = (index: number): number => tops?.[index] ?? index * rowHeight;
  const rowAt = (y: number): number => tops?.findLastIndex((start) => start <= y) ?? Math.floor(y / rowHeight);
  const to = $derived(Math.min(count, rowAt(scrolled + height) + 1 + SPARE_ROWS));
  const from = $derived(Math.max(0, Math.min(to, rowAt(scrolled)) - SPARE_ROWS));
  const drawn = $derived(Array.from({ length: to - from }, (_, offset) => from + offset));
  const currentTop = $derived(topOf(current ?? 0));
  const currentEnd = $derived(topOf((current ?? 0) + 1 + ahead));

  $effect(() => onrange?.(from, to));
  $effect(() => {
    if (current === undefined) return;
    void (followsHeight && height);
    const lowest = top + currentEnd - scroller.clientHeight;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), currentTop);
  });

  function move(event: KeyboardEvent & { currentTarget: HTMLDivElement }): void {
    onkeydown?.(event);
    const page = Math.max(1, Math.floor(height / rowHeight) - 2);
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: count, Home: -count }[event.key];
    if (!step || !count || event.target !== scroller) return;
    event.preventDefault();
    onmove(Math.min(count - 1, Math.max(0, (current ?? -1) + step)), event);
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (the caller gives it its role) -->
<div
  bind:this={scroller}
  bind:clientHeight={height}
  class="scroller"
  style:--row-height="{rowHeight}px"
  tabindex="0"
  aria-activedescendant={current !== undefined && drawn.includes(current) ? `${id}-${current}` : undefined}
  onscroll={({ currentTarget }) => (scrolled = currentTarget.scrollTop)}
  onkeydown={move}
  {...rest}
>
  <div class="rows" style:height="{top + topOf(count)}px">
    {@render header?.()}
    {#each drawn as index (index)}
      {@render row(index, {
        id: `${id}-${index}`,
        style: `position: absolute; inset: ${top + topOf(index)}px 0 auto; height: ${topOf(index + 1) - topOf(index)}px`,
      })}
    {/each}
  </div>
</div>

<style>
  .scroller {
    flex: 1;
    min-height: calc(3 * var(--row-height));
    overflow: auto;
    outline-offset: -2px;
    contain: strict;
  }
  .rows {
    position: relative;
    min-width: var(--rows-width, 0);
  }
</style>
