<!-- @component Names the first cell that a deck can't take, and offers to mend its column. -->
<script lang="ts">
  import { filled, formatOf, macroOf, roundedToFit, type Misfit } from '../../../core/forms/decks/formats.ts';
  import { readKept, type KeptDeck } from '../../../core/forms/decks/kept.ts';
  import { readCaseFolders } from '../../../core/forms/runs.ts';
  import { placeOf } from '../../../core/forms/sweep/case-names.ts';
  import type { Table } from '../../../core/forms/sweep/table.ts';
  import { plural, shortened } from '../../../core/words.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';
  import type { DeckUse, DeckUses } from './deck-uses.svelte.ts';

  interface Props {
    table: Table;
    misfits: Misfit[];
    uses: DeckUses;
    ontable: (table: Table, decks?: KeptDeck[]) => void;
    onshow: (misfit: Misfit) => void;
  }

  let { table, misfits, uses, ontable, onshow }: Props = $props();

  const draft = useJob();
  const first = $derived(misfits[0]!);
  const use = $derived(first.use as DeckUse);
  const column = $derived(table.columns[first.column]!);
  const cell = $derived(table.rows[first.row]![first.column]!);
  const name = $derived(table.rows[first.row]![placeOf(table, readCaseFolders(draft.doc)?.namedBy ?? '')]);
  const others = $derived(new Set(misfits.map(({ row }) => row)).size - 1);
  const nearest = $derived(roundedToFit(cell, uses.of(column)));
  const exact = $derived(macroOf(column, { ...formatOf(use.macro), style: 'exact' }));
  const isExactEnough = $derived(use.was !== undefined && 'text' in filled({ macro: exact }, cell));

  function round(): void {
    const places = uses.of(column);
    const unfit = new Set(misfits.filter((each) => each.column === first.column).map(({ row }) => row));
    const rounded = (text: string): string => roundedToFit(text, places) ?? text;
    const rows = table.rows.map((row, index) =>
      unfit.has(index) ? row.with(first.column, rounded(row[first.column]!)) : row,
    );
    ontable({ ...table, rows });
  }

  function writeExactly(): void {
    const { macro } = use;
    const decks = readKept(draft.doc).map((deck) => ({
      ...deck,
      ties: deck.ties.map((tie) => (tie.now === macro ? { ...tie, now: exact } : tie)),
    }));
    ontable(table, decks);
  }
</script>

<Notice tone="error">
  Row {first.row + 1}{name ? ` (${name})` : ''}:
  {cell.trim() ? `${column} is ${shortened(cell)}, which` : column}
  {first.words} ({use.deck}, line {use.line}).
  {#if others > 0}{plural(others, 'more row does', 'more rows do')} not fit.{/if}
  {#snippet actions()}
    <Button small look="link" onclick={() => onshow(first)}>Show</Button>
    {#if isExactEnough}<Button small onclick={writeExactly}>Allow its decimals</Button>{/if}
    {#if nearest !== undefined}
      <Button small title="{cell} becomes {nearest}" onclick={round}>Round {column} to fit</Button>
    {/if}
  {/snippet}
</Notice>
