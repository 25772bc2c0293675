<!-- @component Offers the deck's other places with the same value, to be tied to the same column. -->
<script lang="ts">
  import { formatFor, macroOf } from '../../../core/forms/decks/formats.ts';
  import type { DeckEdit } from '../../../core/forms/decks/kept.ts';
  import { cellsIn } from '../../../core/forms/sweep/case-names.ts';
  import type { Table } from '../../../core/forms/sweep/table.ts';
  import { plural } from '../../../core/words.ts';
  import { perch } from '../../state/bridge.ts';
  import { latestAnswer } from '../../state/latest.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Checkbox from '../../ui/Checkbox.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import type { OpenDeck } from './deck.svelte.ts';

  interface Props {
    deck: OpenDeck;
    value: string;
    column: string;
    table: Table;
    onchange: (changes: DeckEdit[]) => Promise<void>;
  }

  let { deck, value, column, table, onchange }: Props = $props();

  const AROUND = 40;
  const found = latestAnswer(() =>
    value ? perch.alikeInDeck({ ...deck.source, value }).catch(() => undefined) : undefined,
  );
  const places = $derived(
    (found.value?.places ?? []).filter(
      ({ line, piece, text }) =>
        text[piece.from - 1] !== '$' &&
        !deck.ties.some((tie) => tie.line === line && tie.from < piece.to && piece.from < tie.from + tie.was.length),
    ),
  );
  /** Absent while the list is shut. The same number may well mean something else, so none is ticked at first. */
  let ticked: number[] | undefined = $state.raw();

  function tie(): void {
    const cells = cellsIn(table, column);
    const changes = ticked!.map((index) => {
      const { line, piece } = places[index]!;
      return { line, from: piece.from, was: piece.text, now: macroOf(column, formatFor(piece, piece.text, cells)) };
    });
    ticked = undefined;
    void onchange(changes);
  }
</script>

{#if places.length > 0}
  <Button look="link" onclick={() => (ticked = [])}>
    Also in {found.value!.isCut ? 'many other places' : plural(places.length, 'other place')}…
  </Button>
{/if}
{#if ticked}
  <Dialog
    title="Which other {value} is {column} too?"
    wide
    action="Tie {plural(ticked.length, 'place')}"
    disabled={ticked.length === 0}
    oncancel={() => (ticked = undefined)}
    onsubmit={tie}
  >
    <div class="stack tight">
      {#each places as { line, piece, text }, index (index)}
        <Checkbox
          checked={ticked.includes(index)}
          onvalue={(isOn) => (ticked = isOn ? [...ticked!, index] : ticked!.filter((each) => each !== index))}
        >
          <span class="small muted fixed">Line {line}</span>
          <code>
            {text.slice(Math.max(0, piece.from - AROUND), piece.from)}<b class="word">{piece.text}</b>{text.slice(
              piece.to,
              piece.to + AROUND,
            )}
          </code>
        </Checkbox>
      {/each}
    </div>
    {#if found.value?.isCut}<p class="small muted">These are the first. Use Find in the deck for the rest.</p>{/if}
    {#snippet aside()}<Button look="link" onclick={() => (ticked = [...places.keys()])}>Tick all</Button>{/snippet}
  </Dialog>
{/if}

<style>
  code {
    overflow: hidden;
    white-space: pre;
  }
</style>
