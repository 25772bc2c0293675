<!-- @component What can be done with the picked value: vary it, change its field, or leave it as it was. -->
<script lang="ts">
  import { tick } from 'svelte';
  import { readWhole, refuseText } from '../../../core/amounts.ts';
  import { asCell } from '../../../core/forms/decks/fields.ts';
  import { formatFor, formatOf, macroOf, styles, type Filled, type Format } from '../../../core/forms/decks/formats.ts';
  import { columnOf, type DeckEdit } from '../../../core/forms/decks/kept.ts';
  import { stretched, type Piece } from '../../../core/forms/decks/pieces.ts';
  import { cellsIn } from '../../../core/forms/sweep/case-names.ts';
  import { newColumnName } from '../../../core/forms/sweep/names.ts';
  import type { Table } from '../../../core/forms/sweep/table.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Messages from '../../ui/Messages.svelte';
  import Select from '../../ui/Select.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import { problemOf } from '../../ui/typing.svelte.ts';
  import type { OpenDeck, Picked } from './deck.svelte.ts';
  import OtherPlaces from './OtherPlaces.svelte';

  interface Props {
    deck: OpenDeck;
    picked: Picked;
    table: Table;
    /** Those that it may be tied to. */
    columns: string[];
    fill: (piece: Piece) => Filled | undefined;
    /** With `column`, the table gains that, holding `cell`. */
    onchange: (changes: DeckEdit[], column?: { name: string; cell: string }) => Promise<void>;
  }

  let { deck, picked, table, columns, fill, onchange }: Props = $props();

  const draft = useJob();
  const { line, piece } = $derived(picked);
  const column = $derived(piece.macro && columnOf(piece.macro));
  /** A macro that is written in the deck has no stretch of its own to change. */
  const isWritten = $derived(piece.macro === piece.text);
  const result = $derived(piece.macro ? fill(piece) : undefined);
  let name = $state('');
  let problem: string | undefined = $state();
  let chosen: Format['style'] | undefined = $state();
  let digits: number | undefined = $state();
  let frame: HTMLElement;

  const formatWith = (cells: string[]): Format => {
    const guess = formatFor(piece, piece.text, cells);
    return { ...guess, style: chosen ?? guess.style, digits: digits ?? guess.digits };
  };
  const format = $derived(piece.macro ? formatOf(piece.macro) : formatWith([]));
  const to = $derived(format.width ? piece.from + format.width : piece.to);
  const change = (now: string, { from, text }: Piece = piece): DeckEdit[] => [{ line, from, was: text, now }];
  const styleOptions = Object.entries(styles).map(([value, label]) => ({ value: value as Format['style'], label }));
  const fieldOptions = [
    { value: 'free', label: 'Free text' },
    { value: 'right', label: 'Fixed, to the right' },
    { value: 'left', label: 'Fixed, to the left' },
  ] as const;

  export const focus = (): void => frame.querySelector<HTMLElement>('input, select')?.focus();

  async function tie(to: string, cell?: string): Promise<void> {
    const before = deck
      .pieces(line)
      ?.map(({ text }) => text)
      .join('')[piece.from - 1];
    problem = before === '$' ? 'A value straight after a $ can’t vary. Select it with the $.' : undefined;
    if (problem) return;
    const macro = macroOf(to, piece.macro ? format : formatWith(cellsIn(table, to)));
    await onchange(change(macro), cell === undefined ? undefined : { name: to, cell });
    await tick();
    focus();
  }

  function makeColumn(): void {
    problem = problemOf(() => void tie(newColumnName(name, table.columns, draft.doc), asCell(piece.text)));
  }

  function reformat(changed: Partial<Format>, over: Piece = piece): void {
    if (column) void onchange(change(macroOf(column, { ...format, ...changed }), over));
    else [chosen, digits] = [changed.style ?? chosen, changed.digits ?? digits];
  }

  function setField(from: number, end: number, fixed: Piece['fixed']): void {
    if (end <= from) refuseText('A field ends at or after its first column.');
    const over = isWritten ? piece : stretched(deck.pieces(line) ?? [], piece, { from, to: end });
    if (!over) refuseText('That would reach into another value that varies, or past the line.');
    if (column) reformat({ width: fixed && end - from, isLeft: fixed === 'left' }, over);
    else deck.adjust({ ...over, fixed });
  }

  function setKind(kind: 'free' | 'left' | 'right'): void {
    // In free text the blanks around a value are not part of it.
    const from = piece.from + (kind === 'free' ? piece.text.length - piece.text.trimStart().length : 0);
    const end = kind === 'free' ? piece.from + piece.text.trimEnd().length : isWritten && !format.width ? from + 8 : to;
    problem = problemOf(() => setField(from, end, kind === 'free' ? undefined : kind));
  }

  function untie(): void {
    if (!isWritten) void onchange(change(piece.text));
    else if (result && 'text' in result) void onchange(change(result.text));
    else problem = 'Choose a row whose value fits, to leave that value in its place.';
  }
</script>

<!-- It is written on Enter or on leaving, since half a number would be another field. -->
{#snippet number(label: string, value: number, onvalue: (text: string) => void)}
  <TextInput
    kind="expression"
    aria-label={label}
    style="width: 52px; text-align: center"
    value={String(value)}
    {onvalue}
  />
{/snippet}

<div bind:this={frame} class="stack snug compact">
  <Messages>
    <div class="row wrap">
      {#if column}
        <span role="status">Line {line} takes</span>
        <Select
          aria-label="Its column"
          style="width: auto; max-width: 200px"
          value={column}
          options={[...new Set([column, ...columns])].map((value) => ({ value, label: value }))}
          onvalue={tie}
        />
        {#if !isWritten}<span class="muted truncate">in place of <code>{piece.text.trim()}</code></span>{/if}
        <Button onclick={untie}>Untie</Button>
        {#if !isWritten}<OtherPlaces {deck} value={piece.text.trim()} {column} {table} {onchange} />{/if}
      {:else}
        <code role="status" class="word truncate value">{piece.text.trim()}</code>
        <TextInput
          mono
          aria-label="Name of the new column"
          placeholder="Name it"
          style="width: 140px"
          value={name}
          onvalue={(typed) => ([name, problem] = [typed, undefined])}
          onkeydown={({ key, isComposing }) => key === 'Enter' && !isComposing && makeColumn()}
        />
        <Button look="primary" onclick={makeColumn}>Make it a column</Button>
        {#if columns.length > 0}
          <Select
            aria-label="Tie it to a column"
            style="width: auto; max-width: 200px"
            value=""
            options={[{ value: '', label: 'Or tie it to…' }, ...columns.map((value) => ({ value, label: value }))]}
            onvalue={(value) => value && tie(value)}
          />
        {/if}
      {/if}
    </div>
    <div class="row wrap">
      <Select
        aria-label="Field"
        style="width: auto"
        options={fieldOptions}
        value={!format.width ? 'free' : format.isLeft ? 'left' : 'right'}
        onvalue={setKind}
      />
      {#if format.width}
        {const side = $derived(format.isLeft ? 'left' : 'right')}
        {#if isWritten}
          {@render number('Width', format.width, (text) => reformat({ width: readWhole(text, 1, 200) }))}
          wide
        {:else}
          columns
          {@render number('First column of the field', piece.from + 1, (text) =>
            setField(readWhole(text, Math.max(1, to - 199)) - 1, to, side),
          )}
          to
          {@render number('Last column of the field', to, (text) =>
            setField(piece.from, readWhole(text, 1, piece.from + 200), side),
          )}
        {/if}
      {/if}
      <Select
        aria-label="Format"
        style="width: auto"
        options={styleOptions}
        value={format.style}
        onvalue={(style) => reformat({ style })}
      />
      {#if format.style === 'decimals' || format.style === 'exponent'}
        {@render number('Decimals', format.digits, (text) => reformat({ digits: readWhole(text, 0, 17) }))}
      {/if}
    </div>
  </Messages>
  {#if problem}<p class="small text-danger" role="alert">{problem}</p>{/if}
</div>

<style>
  .value {
    max-width: 160px;
    white-space: pre;
  }
</style>
