<!-- @component The requirement that holds out for the best machines. `wish` is what the rank would ask for now. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { setInsist, wishInWords } from '../../../core/forms/machines/insist.ts';
  import type { Lapsing } from '../../../core/forms/machines/lapsing.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import DurationInput from '../../ui/DurationInput.svelte';
  import Messages from '../../ui/Messages.svelte';

  let { insist, wish }: { insist: Lapsing; wish?: string } = $props();

  const draft = useJob();
</script>

<div
  class="card"
  role="group"
  aria-label="Insist on the best machines"
  onfocusin={() => (draft.lit = ['requirements'])}
>
  <Messages>
    <div class="row">
      <div class="row wrap grow">
        Insist on the best machines for
        <DurationInput
          label="Minutes to insist"
          seconds={insist.seconds}
          onseconds={(seconds) => draft.edit(setInsist(draft.doc, { ...insist, seconds }))}
        />
        {insist.seconds === 60 ? 'minute' : 'minutes'}
      </div>
      <Button
        look="subtle"
        icon={X}
        label="Stop insisting"
        onclick={() => draft.edit(setInsist(draft.doc, undefined))}
      />
    </div>
  </Messages>
  <p class="small muted">It waits for {wishInWords(insist)}, then takes any that fits.</p>
  {#if wish && wish !== insist.wish}
    <div class="row wrap small">
      Your preference now points elsewhere.
      <Button small onclick={() => draft.edit(setInsist(draft.doc, { ...insist, wish }))}>
        Insist on those instead
      </Button>
    </div>
  {/if}
</div>

<style>
  .card {
    display: grid;
    gap: 4px;
    padding: 8px 6px 8px 12px;
    overflow-wrap: anywhere;
  }
</style>
