<script lang="ts">
  import type { Measured } from '../../../core/site/limits/conditions.ts';
  import NumberInput from '../../builder/failure/NumberInput.svelte';
  import Select from '../../ui/Select.svelte';

  let { condition, onchange }: { condition: Measured; onchange: (condition: Measured) => void } = $props();

  const scales = { seconds: 1, minutes: 60, hours: 3600, days: 86400 };
  type Unit = keyof typeof scales;
  const units = (Object.keys(scales) as Unit[]).map((value) => ({ value, label: value }));
  const sentences = {
    running: { start: 'If it runs for over' },
    idle: { start: 'If it waits for over' },
    held: { start: 'If it is held for over' },
    transfer: { start: 'If a file transfer failed,', middle: 'after' },
    memory: { start: 'If it uses over', end: '% of the memory it asked for' },
    disk: { start: 'If it uses over', end: 'GB of disk', scale: 1024 ** 2 },
    starts: { start: 'If it was started', end: 'times and has not finished' },
  };

  let chosen: Unit | undefined = $state();
  const { kind, amount, tries } = $derived(condition);
  const sentence: { start: string; middle?: string; end?: string; scale?: number } = $derived(sentences[kind]);
  const unit = $derived(chosen ?? units.findLast(({ value }) => amount % scales[value] === 0)!.value);

  function setTime(seconds: number, inUnit: Unit): void {
    chosen = inUnit;
    onchange({ ...condition, amount: seconds });
  }
</script>

<div class="row wrap">
  <strong>{sentence.start}</strong>
  {sentence.middle}
  {#if sentence.end}
    <NumberInput
      label="Limit"
      scale={sentence.scale}
      value={amount}
      onvalue={(next) => onchange({ ...condition, amount: next })}
    />
    {sentence.end}
  {:else}
    <NumberInput label="Limit" scale={scales[unit]} value={amount} onvalue={(seconds) => setTime(seconds, unit)} />
    <Select
      aria-label="Unit"
      value={unit}
      options={units}
      onvalue={(next) => setTime(Math.round((amount / scales[unit]) * scales[next]), next)}
    />
  {/if}
  {#if tries !== undefined}
    <span class="row">
      up to
      <NumberInput label="Most tries" value={tries} onvalue={(next) => onchange({ ...condition, tries: next })} />
      tries in all
    </span>
  {/if}
</div>
