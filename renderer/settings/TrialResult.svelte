<script lang="ts">
  import { plural } from '../../core/words.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import Button from '../ui/Button.svelte';
  import FailureText from '../ui/FailureText.svelte';
  import Notice from '../ui/Notice.svelte';
  import { forgetHostKey } from './forget-host-key.ts';
  import type { Trial } from './trial.svelte.ts';

  let { trial }: { trial: Trial } = $props();
  const { tested, outcome } = $derived(trial);

  async function forgetAndTest(): Promise<void> {
    if (tested && outcome?.ok === false && (await forgetHostKey(tested, outcome.failure))) await trial.run(tested);
  }

  function reveal(element: HTMLElement): void {
    if (outcome) element.scrollIntoView({ block: 'nearest' });
  }
</script>

{#if tested}
  <div role="status" {@attach reveal}>
    {#if !outcome}
      <Notice>Looking for HTCondor on {tested.kind === 'ssh' ? tested.host : 'this computer'}…</Notice>
    {:else if outcome.ok}
      {const { submitter, machines } = $derived(outcome.value)}
      <Notice tone={machines ? 'good' : 'warning'}>
        It works. HTCondor {submitter.version} knows you as {submitter.owner}, and
        {machines ? `its pool has ${plural(machines, 'machine')}` : 'its pool has no machines now, so jobs would wait'}.
      </Notice>
    {:else}
      <Notice tone="error">
        <FailureText message={outcome.failure.message} detail={outcome.failure.detail} />
        {#snippet actions()}
          {#if outcome.failure.code === 'host-key-changed'}
            <Button small onclick={() => attempt(forgetAndTest)}>Forget host key</Button>
          {/if}
        {/snippet}
      </Notice>
    {/if}
  </div>
{/if}
