<script lang="ts">
  import { CONCURRENCY_LIMITS } from '../../../core/pool/match/concurrency.ts';
  import { readWhole } from '../../../core/amounts.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import TextInput from '../../ui/TextInput.svelte';
  import CommandField from '../fields/CommandField.svelte';
  import More from '../fields/More.svelte';
  import SharedLimits from './SharedLimits.svelte';

  const draft = useJob();
  const id = $props.id();
  const commands = ['max_materialize'];
  const limit = $derived(draft.value('max_materialize') ?? '');

  function write(typed: string): void {
    const text = typed.trim();
    draft.set({
      max_materialize: (text && !/^\$\(\w+\)$/.test(text) ? String(readWhole(text, 1)) : text) || undefined,
    });
  }
</script>

<More
  label="Limit how many run at once"
  commands={[...commands, CONCURRENCY_LIMITS]}
  isInUse={Boolean(limit || draft.value(CONCURRENCY_LIMITS))}
>
  <SharedLimits />
  <CommandField
    label="At most this many at once"
    {id}
    {commands}
    help="It counts only this submission’s jobs, held ones too. Each submission has its own count (max_materialize)."
  >
    <TextInput {id} inputmode="numeric" style="width: 110px" placeholder="No limit" value={limit} onvalue={write} />
  </CommandField>
</More>
