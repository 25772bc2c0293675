<script lang="ts">
  import {
    isAvoidingUseful,
    readAvoid,
    readInsist,
    setAvoid,
    USUAL_AVOID_SECONDS,
  } from '../../../core/forms/machines/insist.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { analyst } from '../../state/analyst.svelte.ts';
  import Checkbox from '../../ui/Checkbox.svelte';
  import DurationInput from '../../ui/DurationInput.svelte';
  import Messages from '../../ui/Messages.svelte';

  const draft = useJob();
  const seconds = $derived(readAvoid(draft.doc));
  // The count says nothing of the user's own pool, or of the machines that an insisting job takes later.
  const isCounted = $derived(!analyst.isSample && !readInsist(draft.doc));
  const isUseful = $derived(isAvoidingUseful(isCounted ? draft.analysis.result?.verdict?.fit : undefined));
</script>

{#if seconds || isUseful}
  <div class="stack" style:gap="4px" onfocusin={() => (draft.lit = ['requirements', 'job_machine_attrs'])}>
    <Messages>
      <div class="row wrap">
        <Checkbox
          checked={seconds !== undefined}
          onvalue={(isOn) => draft.edit(setAvoid(draft.doc, isOn ? USUAL_AVOID_SECONDS : undefined))}
        >
          Avoid the machine that just failed{seconds ? ', for' : ''}
        </Checkbox>
        {#if seconds}
          <DurationInput
            label="Minutes to avoid it"
            {seconds}
            onseconds={(next) => draft.edit(setAvoid(draft.doc, next))}
          />
          {seconds === 60 ? 'minute' : 'minutes'}
        {/if}
      </div>
    </Messages>
    <p class="small muted">
      {isUseful
        ? 'If no other machine takes the retry in time, it may go back there.'
        : 'Only one machine fits, so this just delays each retry.'}
    </p>
  </div>
{/if}
