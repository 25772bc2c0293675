<!-- @component Ways to a place in the deck: its text, its line, or the next that varies. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import { perch } from '../../state/bridge.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import type { OpenDeck } from './deck.svelte.ts';

  let { deck, isBusy, onfound }: { deck: OpenDeck; isBusy: boolean; onfound: () => void } = $props();

  let text = $state('');
  let line = $state('');
  let status = $state('');
  let last: { line: number; from: number } | null = null;
  const from = $derived(deck.picked?.line === deck.line ? deck.picked.piece.from : -1);
  const place = $derived(deck.changes.findIndex((each) => each.line === deck.line && each.from === from));
  const count = $derived(deck.changes.length);

  async function find(): Promise<void> {
    if (!text) return;
    status = 'Searching…';
    const own = ++deck.moves;
    last = await perch.searchDeck({
      ...deck.source,
      text,
      line: deck.line,
      from: last?.line === deck.line ? last.from + 1 : 0,
    });
    status = last ? '' : 'Not found';
    if (last && own === deck.moves) await deck.show(last.line, last.from);
  }

  async function goToLine(): Promise<void> {
    const digits = line.replace(/[\s,.']/g, '');
    status = /^\d{1,12}$/.test(digits) ? '' : 'Type a line number';
    if (status) return;
    await deck.show(Number(digits));
    onfound();
  }

  function step(way: 1 | -1): void {
    const isBeyond = (each: { line: number; from: number }): boolean =>
      way * (each.line - deck.line || each.from - from) > 0;
    const all = way > 0 ? deck.changes : deck.changes.toReversed();
    const next = all.find(isBeyond) ?? all[0]!;
    void attempt(() => deck.show(next.line, next.from));
  }

  const onEnter = (work: () => Promise<void>) => (event: KeyboardEvent) => {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    void attempt(work);
  };
</script>

<div class="row">
  <input
    class="control"
    style="width: 180px"
    aria-label="Find in the deck"
    placeholder="Find"
    spellcheck="false"
    bind:value={text}
    oninput={() => ([status, last] = ['', null])}
    onkeydown={onEnter(find)}
  />
  <input
    class="control"
    style="width: 100px"
    aria-label="Go to line"
    placeholder="Go to line"
    inputmode="numeric"
    bind:value={line}
    onkeydown={onEnter(goToLine)}
  />
  <span class="grow small muted truncate" role="status">{isBusy ? 'Writing the template…' : status}</span>
  {#if count > 0}
    <span class="small muted">
      {place >= 0 ? `Change ${place + 1} of ${count}` : count === 1 ? '1 change' : `${count} changes`}
    </span>
    <Button look="subtle" icon={ChevronUp} label="Previous change" onclick={() => step(-1)} />
    <Button look="subtle" icon={ChevronDown} label="Next change" onclick={() => step(1)} />
  {/if}
</div>
