<!-- @component A table of any length. It asks for the rows in view, and keeps its selection when they are refreshed. -->
<script lang="ts" module>
  export interface Column {
    name: string;
    label: string;
    /** Its least width in pixels, and its share of what is spare. */
    width: number;
    grow?: number;
    numeric?: boolean;
  }

  interface Sort {
    column: string;
    descending: boolean;
  }
</script>

<script lang="ts" generics="Row, Key">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import { tick, type Snippet } from 'svelte';
  import { useAttempt } from './failures.ts';
  import VirtualRows from './VirtualRows.svelte';

  interface Props {
    label: string;
    columns: readonly Column[];
    count: number;
    /** Called again whenever any state that it reads before its first `await` changes. */
    load: (offset: number, limit: number) => Promise<Row[]>;
    keyOf: (row: Row) => Key;
    /** Spares loading every row of a long selection. */
    loadKeys?: (offset: number, limit: number) => Promise<Key[]>;
    cell: Snippet<[row: Row, column: string]>;
    /** What a heading holds after its label. */
    heading?: Snippet<[column: string]>;
    /** The first column stays in view. */
    pinsFirst?: boolean;
    selected?: Key[];
    multiple?: boolean;
    /** Given, the headings sort. */
    sort?: Sort;
    /** Enter, or a double click. */
    onopen?: (row: Row) => void;
    /** Ctrl+C. */
    oncopy?: () => void;
  }

  let {
    label,
    columns,
    count,
    load,
    keyOf,
    loadKeys = async (offset, limit) => (await load(offset, limit)).map(keyOf),
    cell,
    heading,
    pinsFirst = false,
    selected = $bindable([]),
    multiple = false,
    sort = $bindable(),
    onopen,
    oncopy,
  }: Props = $props();

  const attempt = useAttempt();
  const id = $props.id();
  const BLOCK = 50;
  let firstBlock = $state(0);
  let endBlock = $state(1);
  let page: { offset: number; rows: Row[] } = $state.raw({ offset: 0, rows: [] });
  let current: number | undefined = $state();
  let anchor = 0;
  let requests = { sent: 0, shown: 0 };
  const chosen = $derived(new Set(selected));
  const template = $derived(
    columns.map(({ width, grow = 0 }) => (grow ? `minmax(${width}px, ${grow}fr)` : `${width}px`)),
  );

  $effect(() => {
    const offset = firstBlock * BLOCK;
    const request = ++requests.sent;
    void attempt(async () => {
      const rows = await load(offset, (endBlock - firstBlock) * BLOCK);
      if (request < requests.shown) return;
      requests.shown = request;
      page = { offset, rows };
    });
  });

  const PADDING = 10;
  let inView = $state.raw({ from: 0, to: Infinity });
  /** Which side of a column of numbers an edge cuts off. There 1.5e-10 would read as 1.5e-1, so it shows dots. */
  const cuts = $derived.by(() => {
    const [from, to] = [inView.from + (columns[0]?.width ?? 0), inView.to];
    let end = 0;
    return columns.map(({ width, numeric }) => {
      end += width;
      if (!pinsFirst || !numeric || width >= to - from) return undefined;
      return end - width + PADDING < from ? 'cut' : end - PADDING > to ? 'cut right' : undefined;
    });
  });

  function watchEdges(element: HTMLElement): () => void {
    const look = (): void => {
      const [from, to] = [element.scrollLeft, element.scrollLeft + element.clientWidth];
      if (from !== inView.from || to !== inView.to) inView = { from, to };
    };
    const sizes = new ResizeObserver(look);
    sizes.observe(element);
    element.addEventListener('scroll', look);
    return () => sizes.disconnect();
  }

  const rowAt = (index: number | undefined): Row | undefined => page.rows[(index ?? -1) - page.offset];

  async function selectSpan(from: number, to: number): Promise<void> {
    const known = from === to ? rowAt(from) : undefined;
    selected = known ? [keyOf(known)] : await loadKeys(Math.min(from, to), Math.abs(to - from) + 1);
  }

  export const focus = (): void => document.getElementById(id)?.focus();

  /** Brings a row into view, and lets the keys go on from it. */
  export async function reveal(index: number): Promise<void> {
    current = undefined;
    await tick();
    current = anchor = index;
  }

  export function revealColumn(place: number): void {
    const heading = document.getElementById(id)?.querySelectorAll('[role=columnheader]')[place];
    heading?.scrollIntoView({ block: 'nearest', inline: 'start' });
  }

  /** A refresh may have moved the selected row, and Shift and the arrows go on from where it is now. */
  function findSelected(): void {
    const place = selected.length === 1 ? page.rows.findIndex((row) => chosen.has(keyOf(row))) : -1;
    if (place >= 0) anchor = page.offset + place;
    if (place >= 0 && current !== undefined) current = anchor;
  }

  function choose(index: number, { shiftKey, ctrlKey, metaKey, type }: MouseEvent | KeyboardEvent): void {
    findSelected();
    current = index;
    const row = rowAt(index);
    if (!(multiple && shiftKey)) anchor = index;
    if (multiple && row && type === 'click' && (ctrlKey || metaKey)) {
      selected = chosen.has(keyOf(row)) ? selected.filter((key) => key !== keyOf(row)) : [...selected, keyOf(row)];
    } else void attempt(() => selectSpan(anchor, index));
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget) return;
    findSelected();
    const row = rowAt(current);
    if (event.key === 'Enter' && row) onopen?.(row);
    else if (event.key === 'Escape') selected = [];
    else if (event.key === 'c' && (event.ctrlKey || event.metaKey)) oncopy?.();
    else if (multiple && count && event.key === 'a' && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      void attempt(() => selectSpan(0, count - 1));
    }
  }
</script>

<VirtualRows
  {id}
  role="grid"
  aria-label={label}
  aria-rowcount={count + 1}
  aria-multiselectable={multiple}
  style="--columns: {template.join(' ')}; --rows-width: {columns.reduce(
    (sum, { width }) => sum + width,
    0,
  )}px; {pinsFirst ? `scroll-snap-type: x mandatory; scroll-padding-left: ${columns[0]?.width}px` : ''}"
  {count}
  rowHeight={32}
  current={current !== undefined && current < count ? current : undefined}
  onmove={choose}
  onrange={(from, to) => {
    firstBlock = Math.floor(from / BLOCK);
    endBlock = Math.floor(to / BLOCK) + 1;
  }}
  {onkeydown}
  {@attach pinsFirst && watchEdges}
>
  {#snippet header()}
    <div role="row" class={['line heading', { pinsFirst }]} aria-rowindex={1}>
      {#each columns as { name, label, numeric } (name)}
        {const order = $derived(sort?.column === name ? (sort.descending ? 'descending' : 'ascending') : undefined)}
        <div role="columnheader" class={['truncate', { numeric }]} aria-sort={order}>
          {#if sort}
            <button onclick={() => (sort = { column: name, descending: order === 'ascending' })}>
              {label}
              {#if order === 'descending'}<ArrowDown size={12} />{:else if order}<ArrowUp size={12} />{/if}
            </button>
          {:else}{label}{/if}
          {@render heading?.(name)}
        </div>
      {/each}
    </div>
  {/snippet}
  {#snippet row(index, attributes)}
    {const row = $derived(rowAt(index))}
    <div
      {...attributes}
      role="row"
      class={['line', { pinsFirst }]}
      aria-rowindex={index + 2}
      aria-selected={row !== undefined && chosen.has(keyOf(row))}
      onclick={(event) => choose(index, event)}
      ondblclick={() => row && onopen?.(row)}
    >
      {#each columns as { name, numeric }, place (name)}
        <div role="gridcell" class={['truncate', { numeric }, cuts[place]]}>
          {#if row}{@render cell(row, name)}{/if}
        </div>
      {/each}
    </div>
  {/snippet}
</VirtualRows>

<style>
  .line {
    display: grid;
    grid-template-columns: var(--columns);
    align-items: center;
    border-bottom: 1px solid var(--line);
    font-size: 13px;
    font-variant-numeric: tabular-nums;
    user-select: none;
  }
  .line > div {
    padding: 0 10px;
  }
  .line:not(.heading):hover {
    background-image: linear-gradient(var(--hover), var(--hover));
  }
  .line:not(.heading)[aria-selected='true'] {
    background-image: linear-gradient(var(--accent-soft), var(--accent-soft));
    box-shadow: inset 3px 0 var(--accent);
  }
  .pinsFirst > :first-child {
    position: sticky;
    left: 0;
    align-content: center;
    align-self: stretch;
    border-right: 1px solid var(--line);
    background-color: var(--card);
    background-image: inherit;
    box-shadow: inherit;
  }
  .heading {
    position: sticky;
    top: 0;
    z-index: 1;
    height: var(--row-height);
    background: var(--card);
    color: var(--muted);
    font-size: 12px;
  }
  .heading > div {
    display: flex;
    align-items: center;
  }
  .heading > .numeric {
    flex-direction: row-reverse;
  }
  .cut > :global(*) {
    opacity: 0;
  }
  .cut::before {
    content: '…' / '';
    float: right;
    margin-left: -1em;
  }
  .cut.right::before {
    float: left;
    margin: 0 -1em 0 0;
  }
  .heading.pinsFirst > div + div {
    scroll-snap-align: none start;
  }
  .numeric {
    text-align: right;
  }
  button {
    display: inline-flex;
    align-items: center;
    gap: 2px;
    min-height: 24px;
    padding: 0;
    border: 0;
    background: none;
    outline-offset: -2px;
  }
</style>
