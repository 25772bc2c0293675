<!-- @component The pool's concurrency limits, which count everyone's jobs. -->
<script lang="ts">
  import {
    checkedLimits,
    CONCURRENCY_LIMITS,
    definedLimits,
    hasDefaultLimit,
    usesIn,
    withLimit,
  } from '../../../core/pool/match/concurrency.ts';
  import { sameName } from '../../../core/text.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { analyst } from '../../state/analyst.svelte.ts';
  import Checkbox from '../../ui/Checkbox.svelte';
  import Notice from '../../ui/Notice.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import CommandField from '../fields/CommandField.svelte';

  const draft = useJob();
  const id = $props.id();
  const value = $derived(draft.value(CONCURRENCY_LIMITS) ?? '');
  const settings = $derived(analyst.submitter.concurrencyLimits);
  const defined = $derived(settings ? definedLimits(settings) : []);
  const hasNone = $derived(settings !== undefined && !defined.length && !hasDefaultLimit(settings));

  const write = (text: string): void => draft.set({ [CONCURRENCY_LIMITS]: text || undefined });
</script>

<CommandField
  label="Shared with everyone’s jobs"
  {id}
  commands={[CONCURRENCY_LIMITS]}
  help="For licences. The pool counts all jobs that name a limit; solver:4 takes four each (concurrency_limits)."
>
  {#each defined as { name, most } (name)}
    <Checkbox
      checked={usesIn(value).some((use) => sameName(use.name, name))}
      onvalue={(isUsed) => write(withLimit(value, name, isUsed))}
    >
      {name} <span class="muted">at most {most.toLocaleString('en')} in the whole pool</span>
    </Checkbox>
  {/each}
  <TextInput {id} mono spellcheck="false" placeholder="None" {value} onvalue={(text) => write(checkedLimits(text))} />
  {#if !settings}
    <Notice>
      {analyst.isSample ? 'Connect to a pool to see its limits.' : 'The pool did not tell Perch its limits.'}
      A name that the pool does not define holds no job back.
    </Notice>
  {:else if hasNone && !value}
    <Notice>This pool defines no shared limits. Its administrator can add one, such as SOLVER_LIMIT = 4.</Notice>
  {/if}
</CommandField>
