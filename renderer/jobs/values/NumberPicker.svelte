<!-- @component A text whose numbers can be picked: by a click, or by the arrow keys and Enter. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { remembered } from '../../../core/remember.ts';
  import { numbersAt } from '../../../core/study/values/fields.ts';
  import type { Range } from '../../../core/text.ts';
  import VirtualRows from '../../ui/VirtualRows.svelte';

  interface Props {
    text: string;
    onpick: (range: Range) => void;
    label?: string;
    firstLine?: number;
    /** Where the number starts that is marked as picked. */
    picked?: number;
    /** The cursor goes to this offset whenever it is another object. */
    reveal?: { at: number };
  }

  let { text, onpick, label = 'Text', firstLine = 1, picked, reveal }: Props = $props();

  const ROW_HEIGHT = 22;
  /** Of a longer line, the part around the cursor is drawn. */
  const MOST_DRAWN = 3000;
  const id = $props.id();
  const lines = $derived(text.replace(/\n$/, '').split('\n'));
  const starts = $derived.by(() => {
    let at = 0;
    return lines.map(({ length }) => (at += length + 1) - length - 1);
  });
  const widest = $derived(
    Math.min(
      MOST_DRAWN,
      lines.reduce((most, line) => Math.max(most, line.replaceAll('\t', '        ').length), 0),
    ),
  );
  const gutter = $derived(String(firstLine + lines.length).length + 1);

  let cursor: { line: number; column: number } | undefined = $state.raw();
  let announcement = $state('');
  $effect(() => {
    void text;
    const line =
      reveal &&
      Math.max(
        0,
        untrack(() => starts.findLastIndex((start) => start <= reveal.at)),
      );
    cursor = reveal && { line: line!, column: reveal.at - untrack(() => starts[line!]!) };
  });

  /** The first number that ends after the cursor, or else the last. */
  const placeAt = (numbers: Range[], column: number): number => {
    const place = numbers.findIndex(({ to }) => to > column);
    return place < 0 ? numbers.length - 1 : place;
  };
  const numbersOf = $derived.by(() => {
    const known = new Map<number, Range[]>();
    const beginnings = lines.map((line) => line.slice(0, 2 * MOST_DRAWN));
    return (index: number): Range[] => remembered(known, index, () => numbersAt(beginnings, index));
  });
  const cursorLine = $derived(cursor?.line ?? Infinity);
  const numbersHere = $derived(cursorLine < lines.length ? numbersAt(lines, cursorLine) : []);
  const current = $derived(cursor && numbersHere[placeAt(numbersHere, cursor.column)]);

  function piecesOf(index: number): (Range & { isNumber: boolean })[] {
    const { length } = lines[index]!;
    const start =
      length > MOST_DRAWN && cursor?.line === index ? Math.max(0, cursor.column - (cursor.column % 2000) - 200) : 0;
    const end = Math.min(length, start + MOST_DRAWN);
    const numbers = (cursor?.line === index ? numbersHere : numbersOf(index)).filter(
      ({ from, to }) => from >= start && to <= end,
    );
    const pieces = numbers.flatMap((number, place) => [
      { from: numbers[place - 1]?.to ?? start, to: number.from, isNumber: false },
      { ...number, isNumber: true },
    ]);
    return [...pieces, { from: numbers.at(-1)?.to ?? start, to: end, isNumber: false }];
  }

  function pick(line: number, { from, to }: Range): void {
    cursor = { line, column: from };
    onpick({ from: starts[line]! + from, to: starts[line]! + to });
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step && event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    if (!cursor || !current) return;
    if (!step) return pick(cursor.line, current);
    const next = numbersHere[numbersHere.indexOf(current) + step] ?? current;
    cursor = { line: cursor.line, column: next.from };
    announcement = lines[cursor.line]!.slice(next.from, next.to);
  }
</script>

<div class="picker card frame mono" style:--rows-width="{widest + gutter + 3}ch">
  <VirtualRows
    role="listbox"
    aria-label={label}
    aria-describedby={id}
    count={lines.length}
    rowHeight={ROW_HEIGHT}
    current={cursor?.line}
    onmove={(line) => (cursor = { line, column: cursor?.column ?? 0 })}
    {onkeydown}
    followsHeight
  >
    {#snippet row(index, attributes)}
      {const isHere = $derived(cursor?.line === index)}
      <div
        {...attributes}
        class={['line', { here: isHere }]}
        role="option"
        aria-label={lines[index]!.trim() ? undefined : 'Blank line'}
        aria-selected={isHere}
      >
        <span class="gutter muted" style:width="{gutter}ch" aria-hidden="true">{firstLine + index}</span>
        <span class="text">
          {#each piecesOf(index) as piece, place (place)}
            {#if piece.isNumber}
              {const isCurrent = $derived(isHere && current?.from === piece.from)}
              <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions (the list takes the keys) -->
              <span
                class={['number', { current: isCurrent, picked: starts[index]! + piece.from === picked }]}
                onclick={() => pick(index, piece)}
                {@attach (element) =>
                  void (isCurrent && element.scrollIntoView({ block: 'nearest', inline: 'nearest' }))}
              >
                {lines[index]!.slice(piece.from, piece.to)}
              </span>
            {:else}{lines[index]!.slice(piece.from, piece.to)}{/if}
          {/each}
        </span>
      </div>
    {/snippet}
  </VirtualRows>
  <span {id} hidden>The arrow keys go to a number, and Enter picks it.</span>
  <span class="visually-hidden" aria-live="polite">{announcement}</span>
</div>

<style>
  .picker {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  .line {
    display: flex;
    gap: 2ch;
    line-height: 22px;
  }
  .here {
    background: var(--hover);
  }
  .gutter {
    flex: none;
    text-align: right;
    user-select: none;
  }
  .text {
    white-space: pre;
  }
  .number {
    padding-block: 2px;
    border-radius: 3px;
    color: var(--accent);
    cursor: pointer;
  }
  .number:hover,
  .picker:focus-within .current {
    outline: 1px solid var(--accent);
  }
  .picked {
    background: var(--accent);
    color: var(--on-accent);
  }
  @media (forced-colors: active) {
    .number {
      color: LinkText;
    }
    .here .gutter {
      text-decoration: underline;
    }
    .picked {
      background: Highlight;
      color: HighlightText;
      forced-color-adjust: none;
    }
  }
</style>
