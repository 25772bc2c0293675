<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';

  interface Props extends Omit<HTMLInputAttributes, 'value' | 'oninput'> {
    value: string;
    /** Called at every keystroke. */
    onvalue: (text: string) => void;
    mono?: boolean;
    element?: HTMLInputElement;
  }

  let { value, onvalue, mono = false, element = $bindable(), onblur, ...rest }: Props = $props();

  // What is typed comes back tidied ("1," as "1"). The typed text stands until the value changes for another reason.
  let typed: { text: string; echo: string } | undefined = $state.raw();
  const shown = $derived(typed?.echo === value ? typed.text : value);
</script>

<input
  bind:this={element}
  type="text"
  class={['control', { mono }]}
  autocomplete="off"
  value={shown}
  oninput={({ currentTarget: { value: text } }) => {
    onvalue(text);
    typed = { text, echo: value };
  }}
  onblur={(event) => {
    onblur?.(event);
    typed = undefined;
  }}
  {...rest}
/>
