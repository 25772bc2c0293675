<!-- @component Says so where a field does not reach every job, because another line has a say. -->
<script lang="ts">
  import { overrideOf } from '../../../core/submit/overrides.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';

  let { commands }: { commands: string[] } = $props();

  const draft = useJob();
  const override = $derived(overrideOf(draft.doc, commands));
</script>

{#if override}
  {const { at, message, removal } = $derived(override)}
  <Notice>
    {message}
    {#snippet actions()}
      {#if removal}<Button small onclick={() => draft.edit(removal)}>Use this for all jobs</Button>{/if}
      <Button small look="link" onclick={() => draft.model.select(at.range)}>Show line {at.line}</Button>
    {/snippet}
  </Notice>
{/if}
