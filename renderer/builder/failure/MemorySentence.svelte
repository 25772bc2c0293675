<script lang="ts">
  import { megabytesIn, megabytesText, readFirstMemory, topMemory } from '../../../core/forms/failure/limits.ts';
  import { MOST_DOUBLINGS, type MemoryRule } from '../../../core/forms/failure/rule.ts';
  import { memoryStepsInWords } from '../../../core/forms/failure/words.ts';
  import { readWhole } from '../../../core/amounts.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import NumberInput from '../../ui/NumberInput.svelte';
  import type { SentenceProps } from './sentence.ts';

  let { rule, largestMb, type, choose }: SentenceProps<MemoryRule> & { largestMb: number | undefined } = $props();

  const draft = useJob();
  const firstMb = $derived(megabytesIn(readFirstMemory(draft.doc) ?? ''));
  const fitted = $derived({ ...rule, mostMb: largestMb ?? rule.mostMb });
  const [topMb, fittedMb] = $derived([topMemory(rule, firstMb), topMemory(fitted, firstMb)]);
</script>

<div class="row wrap">
  <strong>If it runs out of memory</strong>
  retry with twice as much,
  <span class="row">
    at most
    <NumberInput
      label="Most doublings"
      value={rule.doublings}
      onvalue={(text) => type({ ...fitted, doublings: readWhole(text, 1, MOST_DOUBLINGS) })}
    />
    {rule.doublings === 1 ? 'time' : 'times'}
  </span>
</div>
{#if firstMb}
  <div class="row wrap">
    <p class="small muted">{memoryStepsInWords(rule, firstMb, largestMb)}</p>
    {#if fittedMb !== topMb}
      <Button small onclick={() => choose(fitted)}>
        {fittedMb < topMb ? 'Stop at' : 'Go up to'}
        {megabytesText(fittedMb)}
      </Button>
    {/if}
  </div>
{/if}
