<!-- @component One file of a run, a page at a time, with its numbers to pick. -->
<script lang="ts">
  import ArrowDownToLine from '@lucide/svelte/icons/arrow-down-to-line';
  import ArrowUpToLine from '@lucide/svelte/icons/arrow-up-to-line';
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import { untrack } from 'svelte';
  import type { ResultPage, ResultSource } from '../../../core/api/values.ts';
  import { toFailure } from '../../../core/errors.ts';
  import type { Spot } from '../../../core/study/values/scanner.ts';
  import type { Target } from '../../../core/study/values/write-search.ts';
  import { perch } from '../../state/bridge.ts';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';
  import NumberPicker from './NumberPicker.svelte';

  interface Props {
    source: ResultSource;
    /** The number that the rule gives. It is brought into view. */
    marked: Spot | undefined;
    onpick: (target: Target) => void;
  }

  let { source, marked, onpick }: Props = $props();

  const END = Number.MAX_SAFE_INTEGER;
  let shown: ResultPage | undefined = $state.raw();
  let reveal: { at: number } | undefined = $state.raw();
  let problem = $state('');
  let words = $state('');
  let news = $state('');
  let turn = 0;

  /** Work that a later step has overtaken is dropped. */
  async function goTo(where: Spot | Promise<Spot | null>): Promise<void> {
    const own = ++turn;
    try {
      const spot = await where;
      const page = spot && (spot.page === shown?.page ? shown : await perch.resultPage({ source, page: spot.page }));
      if (own !== turn) return;
      news = page ? '' : 'Not found';
      if (!spot || !page) return;
      shown = page;
      reveal = { at: Math.min(spot.at, page.text.length) };
      problem = '';
    } catch (error) {
      if (own === turn) problem = toFailure(error).message;
    }
  }

  function find(event: KeyboardEvent): void {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    if (!words.trim() || !shown) return;
    news = 'Looking…';
    const start = { page: shown.page, at: reveal?.at ?? 0 };
    void goTo(perch.findInResult({ source, words: words.trim(), start, isBackwards: event.shiftKey }));
  }

  const markedPlace = $derived(marked && `${marked.page} ${marked.at}`);
  $effect(() => {
    void markedPlace;
    // Of a file that is still growing, the latest lines are the ones to pick from.
    const start = (): Spot => ({ page: 0, at: source.liveText === undefined ? 0 : END });
    void untrack(() => (marked || !shown) && goTo(marked ?? start()));
  });
</script>

<div class="row snug">
  <input
    class="control grow"
    type="search"
    aria-label="Find in the file"
    placeholder="Find"
    bind:value={words}
    onkeydown={find}
  />
  <span class="small muted fixed" role="status">{news}</span>
  {#if shown}
    {const page = $derived(shown.page)}
    <Button look="subtle" icon={ArrowUpToLine} label="Go to the start" onclick={() => goTo({ page: 0, at: 0 })} />
    {#if shown.pages > 1}
      <Button
        look="subtle"
        icon={ChevronUp}
        label="Previous page"
        onclick={() => page && goTo({ page: page - 1, at: END })}
      />
      <span class="small muted fixed figures">
        {(page + 1).toLocaleString('en')} of {shown.pages.toLocaleString('en')}
      </span>
      <Button
        look="subtle"
        icon={ChevronDown}
        label="Next page"
        onclick={() => page + 1 < shown!.pages && goTo({ page: page + 1, at: 0 })}
      />
    {/if}
    <Button look="subtle" icon={ArrowDownToLine} label="Go to the end" onclick={() => goTo({ page: END, at: END })} />
  {/if}
</div>
{#if problem}
  <Notice tone="warning">{problem}</Notice>
{:else if !shown}
  <p class="muted">Reading…</p>
{:else if !shown.text.trim()}
  <p class="muted">This file is empty. Choose another.</p>
{:else}
  <NumberPicker
    label="Lines of the file"
    text={shown.text}
    firstLine={shown.firstLine}
    picked={marked?.page === shown.page ? marked.at + Number(shown.text[marked.at] === '"') : undefined}
    {reveal}
    onpick={({ from, to }) => onpick({ page: shown!.page, at: from, text: shown!.text.slice(from, to) })}
  />
{/if}
