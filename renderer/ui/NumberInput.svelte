<!-- @component A number inside a sentence. -->
<script lang="ts">
  import TextInput from './TextInput.svelte';

  interface Props {
    label: string;
    value: number | string;
    onvalue: (text: string) => void;
  }

  let { label, value, onvalue }: Props = $props();
  let input: TextInput;

  export const enter = (text: string): void => input.enter(text);
</script>

<TextInput
  bind:this={input}
  aria-label={label}
  spellcheck="false"
  style="field-sizing: content; width: auto; min-width: 48px; max-width: 160px; text-align: center; padding-inline: 6px"
  value={String(value)}
  {onvalue}
/>
