<script lang="ts">
  import type { MeasuredTrigger } from '../../../core/admin/limits.ts';
  import { readSize, readWhole, scaledText, sizeIn, timeUnits } from '../../../core/amounts.ts';
  import DurationInput from '../../ui/DurationInput.svelte';
  import NumberInput from '../../ui/NumberInput.svelte';

  let { condition, onchange }: { condition: MeasuredTrigger; onchange: (condition: MeasuredTrigger) => void } =
    $props();

  const sentences = {
    running: { start: 'If it runs for over' },
    idle: { start: 'If it waits for over' },
    held: { start: 'If it is held for over' },
    transfer: { start: 'If a file transfer failed,', middle: 'after' },
    memory: { start: 'If it uses over', end: '% of the memory it asked for' },
    disk: { start: 'If it uses over', end: 'GB of disk' },
    starts: { start: 'If it was started', end: 'times and has not finished' },
  };

  const { kind, amount, tries } = $derived(condition);
  const sentence: { start: string; middle?: string; end?: string } = $derived(sentences[kind]);

  const setAmount = (next: number): void => onchange({ ...condition, amount: next });
</script>

<div class="row wrap">
  <strong>{sentence.start}</strong>
  {sentence.middle}
  {#if kind === 'disk'}
    <NumberInput
      label="Limit"
      value={scaledText(amount, 1024 ** 2)}
      onvalue={(text) => setAmount(sizeIn(readSize(text, 'GB'), 'KB'))}
    />
  {:else if sentence.end}
    <NumberInput
      label="Limit"
      value={amount}
      onvalue={(text) => setAmount(readWhole(kind === 'memory' ? text.replace(/%\s*$/, '') : text, 1))}
    />
  {:else}
    <DurationInput label="Limit" units={timeUnits} seconds={amount} onseconds={setAmount} />
  {/if}
  {sentence.end}
  {#if tries !== undefined}
    <span class="row">
      up to
      <NumberInput
        label="Most tries"
        value={tries}
        onvalue={(text) => onchange({ ...condition, tries: readWhole(text, 1) })}
      />
      tries in all
    </span>
  {/if}
</div>
