<script lang="ts">
  import { megabytesIn, megabytesText } from '../../../core/builders/policy/limits.ts';
  import type { MemoryRule, Rule, TimeRule } from '../../../core/builders/policy/rule.ts';
  import { readRequest } from '../../../core/builders/resources.ts';
  import { draft } from '../../state/draft.svelte.ts';
  import Select from '../../ui/Select.svelte';
  import NumberInput from './NumberInput.svelte';

  let { rule, change }: { rule: TimeRule | MemoryRule; change: (make: () => Rule) => void } = $props();

  const scales = { minutes: 60, hours: 3600, days: 86400 };
  type Unit = keyof typeof scales;
  const units = (['minutes', 'hours', 'days'] as const).map((value) => ({ value, label: value }));
  const actions = [
    { value: 'hold', label: 'hold it for me' },
    { value: 'remove', label: 'remove it' },
  ] as const;

  let chosen: Unit | undefined = $state();
  const unit = $derived(chosen ?? (rule.when === 'time' && rule.seconds % 1800 === 0 ? 'hours' : 'minutes'));
  const request = $derived(readRequest(draft.doc, 'request_memory'));
  const first = $derived(megabytesIn(`${request.text} ${request.unit}`));

  function setTime(time: TimeRule, seconds: number, inUnit: Unit): void {
    chosen = inUnit;
    change(() => ({ ...time, seconds }));
  }
</script>

{#if rule.when === 'time'}
  <div class="row wrap">
    <strong>If it runs for over</strong>
    <NumberInput
      label="Time limit"
      scale={scales[unit]}
      value={rule.seconds}
      onvalue={(seconds) => setTime(rule, seconds, unit)}
    />
    <Select
      aria-label="Time limit unit"
      value={unit}
      options={units}
      onvalue={(next) => setTime(rule, Math.round((rule.seconds / scales[unit]) * scales[next]), next)}
    />
    <Select
      aria-label="What to do"
      value={rule.action}
      options={actions}
      onvalue={(action) => change(() => ({ ...rule, action }))}
    />
  </div>
{:else}
  <div class="row wrap">
    <strong>If it runs out of memory</strong>
    retry with twice as much,
    <span class="row">
      at most
      <NumberInput
        label="Most doublings"
        value={rule.doublings}
        onvalue={(doublings) => change(() => ({ ...rule, doublings }))}
      />
      {rule.doublings === 1 ? 'time' : 'times'}
    </span>
  </div>
  {#if first}
    <p class="small muted">
      From {megabytesText(first)} up to {megabytesText(first * 2 ** rule.doublings)}. If that is too little, it is held.
    </p>
  {/if}
{/if}
