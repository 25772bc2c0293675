<!-- @component A text box that behaves as `Typing` describes. -->
<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';
  import FieldMessage from './FieldMessage.svelte';
  import { Typing, type TextBox } from './typing.svelte.ts';

  interface Props extends Omit<HTMLInputAttributes, 'value' | 'oninput' | 'aria-invalid'> {
    value: string;
    /** Called at every key. It throws a PerchError, which says what to do, for text that it can't read. */
    onvalue: (text: string) => void;
    /** Marks the field for a fault that only the form can see, such as its being left empty. */
    problem?: string;
    /** An expression is written on Enter or on leaving, since half of one may mean something else. */
    kind?: 'line' | 'lines' | 'expression';
    mono?: boolean;
    element?: TextBox;
  }

  let {
    value,
    onvalue,
    problem,
    kind = 'line',
    mono = false,
    element = $bindable(),
    onblur,
    ...rest
  }: Props = $props();

  const id = $props.id();
  // Where nothing is bound to `element`, Svelte empties it whenever spread props change.
  let box: TextBox | undefined = $state();
  const setBox = (mounted: TextBox | undefined): void => void (box = element = mounted);
  const typing = new Typing(() => ({ id, element: box, value, problem, write: onvalue, waits: kind === 'expression' }));

  /** As if the user had typed it. */
  export function enter(text: string): void {
    typing.type(text);
    typing.leave();
  }

  const attributes = $derived({
    class: ['control', kind, { mono }],
    value: typing.text,
    oninput: () => typing.type(box!.value),
    onblur(event: Parameters<NonNullable<Props['onblur']>>[0]) {
      onblur?.(event);
      typing.leave();
    },
    onkeydown(event: KeyboardEvent) {
      if (event.isComposing) return;
      if (event.key === 'Escape' && rest.type !== 'search') typing.escape(event);
      if (event.key !== 'Enter' || kind === 'lines') return;
      if (kind === 'expression') event.preventDefault();
      typing.commit();
    },
    ...rest,
    ...typing.attributes,
  });
</script>

{#if kind === 'line'}
  <input bind:this={() => box, setBox} type="text" autocomplete="off" {...attributes} />
{:else}
  <textarea bind:this={() => box, setBox} rows="1" spellcheck="false" {...attributes as object}></textarea>
{/if}
{#if typing.problem && !typing.messageScope}<FieldMessage field={typing} />{/if}

<style>
  textarea {
    max-height: 132px;
    field-sizing: content;
    resize: none;
  }
  textarea:global(.lines) {
    min-height: 72px;
    max-height: 172px;
  }
</style>
