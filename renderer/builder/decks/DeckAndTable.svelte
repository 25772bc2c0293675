<!-- @component A deck, filled from the current row of the table beside it. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { toFailure } from '../../../core/errors.ts';
  import { filled, type Filled } from '../../../core/forms/decks/formats.ts';
  import {
    columnOf,
    deckName,
    ownTemplates,
    readKept,
    withKeptComments,
    type DeckEdit,
  } from '../../../core/forms/decks/kept.ts';
  import type { Piece } from '../../../core/forms/decks/pieces.ts';
  import { hasOwnFolders, readCaseFolders, type Runs } from '../../../core/forms/runs.ts';
  import { addedColumn } from '../../../core/forms/runs/case-folders.ts';
  import { asTable, withValueColumn } from '../../../core/forms/runs/varied-decks.ts';
  import { placeOf } from '../../../core/forms/sweep/case-names.ts';
  import { isFilled } from '../../../core/forms/sweep/table.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import ProblemNotice from '../../documents/ProblemNotice.svelte';
  import { takeOriginal } from '../../documents/templates.ts';
  import { latestAnswer } from '../../state/latest.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';
  import { TableRows } from '../runs/table-rows.svelte.ts';
  import TableRuns from '../runs/TableRuns.svelte';
  import { OpenDeck } from './deck.svelte.ts';
  import Finder from './Finder.svelte';
  import Lines from './Lines.svelte';
  import Picked from './Picked.svelte';

  let { runs, onruns }: { runs: Runs; onruns: (runs: Runs) => void } = $props();

  const draft = useJob();
  const deck = new OpenDeck();
  const tabled = $derived(asTable(runs));
  const rows = new TableRows(
    () => tabled,
    (changed) => onruns(changed),
  );
  const table = $derived(rows.table);
  let current = $state(0);
  let isBusy = $state(false);
  let failure: string | undefined = $state();
  let lines: Lines | undefined = $state();
  let panel: Picked | undefined = $state();
  const row = $derived(Math.max(0, Math.min(current, (table?.rows.length ?? 0) - 1)));
  const cells = $derived(table?.rows[row]);
  const name = $derived(table && cells?.[placeOf(table, readCaseFolders(draft.doc)?.namedBy ?? '')]);
  const problems = $derived(
    draft.problems.filter(({ rule }) => /^(?:original-changed|template-out-of-step|deck-place)$/.test(rule)),
  );
  const unused = $derived(draft.problems.find(({ rule }) => rule === 'unused-column'));

  /** What the file's own macros and Process are for this row. */
  const others = latestAnswer(async (): Promise<Record<string, string | undefined>> => {
    if (!deck.isOwn) return {};
    const job = (table?.rows.slice(0, row).filter(isFilled).length ?? 0) * (Number(tabled.count) || 1);
    const { values = {} } = (await draft.analysis.jobValues(job).catch(() => undefined)) ?? {};
    return { process: String(job), ...values };
  });

  function fill({ macro, text }: Piece): Filled | undefined {
    const column = columnOf(macro!);
    if (!column) return { text: macro! };
    const cell = (table && cells?.[placeOf(table, column)]) ?? others.value?.[column.toLowerCase()];
    return cell === undefined ? (macro === text ? undefined : { text }) : filled({ macro: macro!, was: text }, cell);
  }

  async function change(changes: DeckEdit[], column?: { name: string; cell: string }): Promise<void> {
    if (isBusy) return;
    [isBusy, failure] = [true, undefined];
    try {
      const decks = await deck.withChanges(changes);
      if (!decks || !rows.table || (deck.isOwn && !column)) return;
      const next = column ? withValueColumn(draft.doc, rows.table, column) : rows.table;
      rows.set(next, { decks, leftBare: rows.bare }, !hasOwnFolders(runs));
    } catch (error) {
      // A message in the corner would be behind the dialog.
      failure = toFailure(error).message;
    } finally {
      isBusy = false;
    }
  }

  function makeItOwn(): void {
    const { template } = deck.kept!;
    const path = deck.source.path;
    const rest = readKept(draft.doc).filter((each) => each.template !== template);
    draft.model.replace(withKeptComments(draft.doc, rest, [...ownTemplates(draft.doc), template]).text);
    draft.varying = path;
  }

  // It opens at the first place that varies.
  let isPlaced = untrack(() => !deck.kept && !deck.isOwn);
  $effect(() => {
    const [first] = deck.changes;
    if (isPlaced || !first) return;
    isPlaced = true;
    untrack(() => void deck.show(first.line, first.from).catch(() => {}));
  });
</script>

<div class="sides">
  <section class="stack" aria-label="Deck" aria-busy={isBusy}>
    <Finder {deck} {isBusy} onfound={() => lines?.focus()} />
    {#if deck.failure}
      <Notice tone="error">
        {deck.failure.message}
        {#snippet actions()}
          {#if deck.kept}
            <Button small onclick={() => attempt(() => takeOriginal(draft, deck.source.path))}>
              Start again from {deckName(deck.path)}
            </Button>
            <Button small onclick={makeItOwn}>Keep it as my own template</Button>
          {/if}
        {/snippet}
      </Notice>
    {:else}
      {#each problems.slice(0, 1) as diagnostic (diagnostic.rule)}<ProblemNotice {diagnostic} />{/each}
      {#if failure}<div role="alert"><Notice tone="error">{failure}</Notice></div>{/if}
      <Lines bind:this={lines} {deck} {fill} onenter={() => panel?.focus()} />
      <div class="picked">
        {#if deck.picked && table}
          {#key deck.picks}
            <Picked
              bind:this={panel}
              {deck}
              picked={deck.picked}
              {table}
              columns={table.rows.some(isFilled)
                ? table.columns.filter((each) => each !== addedColumn(draft.doc, table))
                : []}
              {fill}
              onchange={change}
            />
          {/key}
        {:else}
          <p class="muted">
            Click a number or a word to vary it, or select any text. By keyboard, use the arrow keys and then Enter.
          </p>
        {/if}
      </div>
    {/if}
  </section>
  <section class="stack table" aria-label="Table">
    {#if runs.mode === 'table'}
      <TableRuns {runs} {onruns} shared={rows} onrow={(index) => (current = index)} />
      {#if cells && deck.changes.length > 0}
        <p class="small muted" role="status">
          The deck shows row {row + 1}{name ? ` (${name})` : ''}. Select another to see its deck.
        </p>
      {/if}
      {#if unused}<Notice>{unused.message}</Notice>{/if}
    {:else}
      <p class="muted">The first value that you make a column starts a table here, with a run for each row.</p>
    {/if}
  </section>
</div>

<style>
  .sides {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 11fr) minmax(0, 8fr);
    gap: 20px;
    height: max(320px, 100vh - 190px);
  }
  .picked {
    flex: none;
    min-height: 72px;
  }
  .table {
    margin: -3px;
    padding: 3px;
    overflow: hidden auto;
  }
  @media (max-width: 800px) {
    .sides {
      grid-template: 420px auto / minmax(0, 1fr);
      height: auto;
    }
  }
</style>
