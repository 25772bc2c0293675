<!-- @component A wait, typed in minutes. What can't be written stays in the box, with the reason beside it. -->
<script lang="ts">
  import type { Edit } from '../../../core/text.ts';
  import TextInput from '../../ui/TextInput.svelte';
  import { tryEdit } from '../machines/try-edit.ts';

  let { label, seconds, edits }: { label: string; seconds: number; edits: (seconds: number) => Edit[] } = $props();

  let problem: string | undefined = $state();
  const secondsIn = (text: string): number =>
    /^\d+([.,]\d{0,2})?$/.test(text) ? 60 * Number(text.replace(',', '.')) : NaN;
</script>

<TextInput
  aria-label={label}
  aria-invalid={problem !== undefined}
  inputmode="decimal"
  style="width: 56px"
  value={String(Number((seconds / 60).toFixed(2)))}
  onvalue={(text) => (problem = tryEdit(() => edits(secondsIn(text.trim()))))}
  onblur={() => (problem = undefined)}
/>
{seconds === 60 ? 'minute' : 'minutes'}
{#if problem}<span class="small" role="alert">{problem}</span>{/if}

<style>
  span {
    flex-basis: 100%;
    color: var(--danger);
  }
</style>
