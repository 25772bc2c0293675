<script lang="ts">
  import type { TimeRule } from '../../../core/forms/failure/rule.ts';
  import DurationInput from '../../ui/DurationInput.svelte';
  import Select from '../../ui/Select.svelte';
  import type { SentenceProps } from './sentence.ts';

  let { rule, type, choose }: SentenceProps<TimeRule> = $props();

  const actions = [
    { value: 'hold', label: 'hold it for me' },
    { value: 'remove', label: 'remove it' },
  ] as const;
</script>

<div class="row wrap">
  <strong>If it runs for over</strong>
  <DurationInput
    label="Time limit"
    units={['minutes', 'hours', 'days']}
    seconds={rule.seconds}
    onseconds={(seconds) => type({ ...rule, seconds })}
  />
  <Select
    aria-label="What to do"
    value={rule.action}
    options={actions}
    onvalue={(action) => choose({ ...rule, action })}
  />
</div>
