<!-- @component A length of time inside a sentence. With several units, there is a list of them beside it. -->
<script lang="ts">
  import { flushSync } from 'svelte';
  import { readDuration, scaledText, secondsInOne, type TimeUnit } from '../../core/amounts.ts';
  import { FieldScope, rewindWithFields, steady } from './field-scope.svelte.ts';
  import NumberInput from './NumberInput.svelte';
  import Select from './Select.svelte';

  interface Props {
    label: string;
    seconds: number;
    /** Smallest first. */
    units?: readonly TimeUnit[];
    onseconds: (seconds: number) => void;
  }

  let { label, seconds, units = ['minutes'], onseconds }: Props = $props();
  let input: NumberInput;
  let chosen: TimeUnit | undefined = $state();

  const scope = new FieldScope();
  rewindWithFields({ get: () => chosen, put: (kept) => (chosen = kept) });
  const suits = (each: TimeUnit): boolean => seconds >= secondsInOne(each) && (2 * seconds) % secondsInOne(each) === 0;
  const unit = steady(() => chosen ?? units.findLast(suits) ?? units[0]!);
  const text = $derived(scaledText(seconds, secondsInOne(unit.value)));

  function write(typed: string): void {
    onseconds(readDuration(typed, unit.value));
    chosen = /[a-z:]/i.test(typed) ? undefined : unit.value;
  }

  /** The number in the box stays, and now counts the new unit. */
  function choose(next: TimeUnit): void {
    const shown = scope.marked[0]?.text ?? text;
    flushSync(() => (chosen = next));
    input.enter(shown);
  }
</script>

<NumberInput bind:this={input} {label} value={text} onvalue={write} />
{#if units.length > 1}
  <Select
    aria-label="{label} unit"
    value={unit.value}
    options={units.map((value) => ({ value, label: value }))}
    onvalue={choose}
  />
{/if}
