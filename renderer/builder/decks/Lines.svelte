<!-- @component A deck's lines as one row fills them. Whatever can vary is picked by mouse or keyboard. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Filled } from '../../../core/forms/decks/formats.ts';
  import { columnOf } from '../../../core/forms/decks/kept.ts';
  import { pieceAt, stretched, type Piece } from '../../../core/forms/decks/pieces.ts';
  import VirtualRows from '../../ui/VirtualRows.svelte';
  import type { OpenDeck } from './deck.svelte.ts';

  interface Props {
    deck: OpenDeck;
    /** Undefined for a macro that stays as it is. */
    fill: (piece: Piece) => Filled | undefined;
    onenter: () => void;
  }

  let { deck, fill, onenter }: Props = $props();

  const ROW_HEIGHT = 20;
  /** A browser can't scroll through millions of lines, so the list holds those around the current one. */
  const WINDOW = 200_000;
  let frame: HTMLElement;
  const skipped = $derived(Math.max(0, Math.floor(deck.line / (WINDOW / 2) - 0.5) * (WINDOW / 2)));
  const count = $derived(Math.max(0, Math.min(WINDOW, deck.total - skipped)));
  let drawn = $state({ from: 0, to: 0 });
  const longest = $derived(
    Math.max(
      0,
      ...Array.from(
        { length: drawn.to - drawn.from },
        (_, step) => deck.pieces(skipped + drawn.from + step + 1)?.at(-1)?.to ?? 0,
      ),
    ),
  );
  const gutter = $derived(String(deck.total).length + 2);

  const list = (): HTMLElement => frame.querySelector('[role=listbox]')!;
  export const focus = (): void => list().focus();

  // A line means little without those around it.
  $effect(() => {
    if (deck.jumps) untrack(() => (list().scrollTop = (deck.line - skipped) * ROW_HEIGHT - list().clientHeight / 2));
  });

  /** Cuts the pieces at the edges of a pick that is none of them. */
  function partsOf(line: number): (Piece & { isPicked: boolean })[] {
    const picked = deck.picked?.line === line ? deck.picked.piece : undefined;
    return (deck.pieces(line) ?? []).flatMap((piece) => {
      const inner =
        picked && !piece.macro ? [picked.from, picked.to].filter((edge) => edge > piece.from && edge < piece.to) : [];
      const edges = [piece.from, ...inner, piece.to];
      return edges.slice(1).map((to, place) => {
        const from = edges[place]!;
        const text = piece.text.slice(from - piece.from, to - piece.from);
        return { ...piece, from, to, text, isPicked: Boolean(picked && from >= picked.from && from < picked.to) };
      });
    });
  }

  function columnAt(node: Node | null, offset: number, row: Element): number | undefined {
    const part = node?.parentElement?.closest<HTMLElement>('[data-from]');
    if (!part || !row.contains(part)) return undefined;
    return Number(part.dataset.from) + (part.matches('mark') ? Math.min(offset, 1) : offset);
  }

  function onpointerup({ target, currentTarget }: PointerEvent & { currentTarget: Element }, line: number): void {
    const selection = getSelection()!;
    const [anchor, head] = [
      columnAt(selection.anchorNode, selection.anchorOffset, currentTarget),
      columnAt(selection.focusNode, selection.focusOffset, currentTarget),
    ];
    const part = (target as Element).closest<HTMLElement>('[data-from]:not(.text)');
    const isDragged = anchor !== undefined && head !== undefined && anchor !== head;
    const [from, to] = isDragged
      ? [Math.min(anchor, head), Math.max(anchor, head)]
      : Array(2).fill(Number(part?.dataset.from));
    deck.pick(line, isDragged || part ? pieceAt(deck.pieces(line) ?? [], { from, to }) : undefined);
    selection.removeAllRanges();
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const pieces = deck.pieces(deck.line) ?? [];
    const now = deck.picked?.line === deck.line ? deck.picked.piece : undefined;
    if (event.key === 'Enter' && now) onenter();
    else if (!step) return;
    else if (event.shiftKey && now && !now.macro) {
      const edge = event.ctrlKey ? { from: now.from + step, to: now.to } : { from: now.from, to: now.to + step };
      deck.pick(deck.line, stretched(pieces, now, edge) ?? now);
    } else {
      const all = pieces.filter(({ kind }) => kind !== 'text');
      const next =
        step > 0
          ? all.find(({ from }) => from > (now?.from ?? -1))
          : all.findLast(({ from }) => from < (now?.from ?? Infinity));
      deck.pick(deck.line, next ?? now);
    }
    event.preventDefault();
  }

  function onmove(index: number, { key }: KeyboardEvent): void {
    deck.pick(key === 'End' ? deck.total : key === 'Home' ? 1 : skipped + index + 1);
  }

  const inView = (element: Element): void => element.scrollIntoView({ block: 'nearest', inline: 'nearest' });
</script>

<div
  bind:this={frame}
  class="card frame mono grow"
  style:--gutter="{gutter}ch"
  style:--rows-width="{gutter + longest + 4}ch"
>
  <VirtualRows
    role="listbox"
    aria-label="Lines of the deck"
    {count}
    rowHeight={ROW_HEIGHT}
    current={count > 0 ? deck.line - skipped - 1 : undefined}
    onrange={(from, to) => ([drawn, deck.top] = [{ from, to }, skipped + from + 1])}
    {onmove}
    {onkeydown}
  >
    {#snippet row(index, attributes)}
      {const line = $derived(skipped + index + 1)}
      <div
        role="option"
        aria-selected={line === deck.line}
        data-line={line}
        onpointerup={(event) => onpointerup(event, line)}
        {...attributes}
      >
        <span class="number muted">{line}</span>
        {#each partsOf(line) as part (part.from)}
          {const result = $derived(part.macro ? fill(part) : undefined)}
          {#if result}
            <mark
              data-from={part.from}
              class={{ picked: part.isPicked, unfit: 'problem' in result }}
              title={'problem' in result ? `${columnOf(part.macro!)} ${result.words}` : columnOf(part.macro!)}
              {@attach part.isPicked && line === deck.line && inView}
            >
              {'text' in result ? result.text : '#'.repeat(part.text.length)}
            </mark>
          {:else}
            <span data-from={part.from} class={[part.kind, { picked: part.isPicked }]}>{part.text}</span>
          {/if}
        {/each}
      </div>
    {/snippet}
  </VirtualRows>
</div>
{#if count < deck.total}
  <p class="small muted">
    Scrolling covers lines {(skipped + 1).toLocaleString('en')} to {(skipped + count).toLocaleString('en')} of
    {deck.total.toLocaleString('en')}. Find and “Go to line” reach them all.
  </p>
{/if}

<style>
  .frame {
    flex-direction: column;
    min-height: 0;
    background: var(--control);
    font-variant-ligatures: none;
  }
  [role='option'] {
    display: flex;
    white-space: pre;
  }
  [role='option'] > * {
    flex: none;
  }
  [aria-selected='true'] {
    background: var(--hover);
  }
  .number {
    width: var(--gutter);
    padding-right: 1ch;
    text-align: end;
    user-select: none;
  }
  .value,
  mark {
    border-radius: 2px;
    cursor: pointer;
  }
  .value:hover {
    box-shadow: inset 0 0 0 1px var(--line-strong);
  }
  mark {
    background: var(--accent-soft);
    color: var(--code-macro);
    font-weight: 600;
    text-decoration: underline;
  }
  .unfit {
    background: var(--danger-soft);
    color: var(--danger);
    text-decoration-style: wavy;
  }
  .picked {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }
</style>
