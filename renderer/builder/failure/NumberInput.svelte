<!-- @component A number inside a sentence. What is no number is passed on as NaN, for the rule to refuse. -->
<script lang="ts">
  import TextInput from '../../ui/TextInput.svelte';

  interface Props {
    label: string;
    value: number;
    /** How many of the value's units the typed number stands for, as 60 for seconds typed in minutes. */
    scale?: number;
    onvalue: (value: number) => void;
  }

  let { label, value, scale = 1, onvalue }: Props = $props();

  function read(text: string): number {
    const number = /^\s*(\d+[.,]?|\d*[.,]\d{1,2})\s*$/.test(text) ? Number(text.replace(',', '.')) : NaN;
    return scale === 1 ? number : Math.round(number * scale);
  }
</script>

<TextInput
  aria-label={label}
  inputmode="decimal"
  style="width: 48px; text-align: center; padding-inline: 4px"
  value={String(Number((value / scale).toFixed(2)))}
  onvalue={(text) => onvalue(read(text))}
/>
