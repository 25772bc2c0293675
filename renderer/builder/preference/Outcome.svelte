<!-- @component What the rank likes beside what the pool will do, and the way to insist. -->
<script lang="ts">
  import { readInsist, setInsist, USUAL_INSIST_SECONDS } from '../../../core/forms/machines/insist.ts';
  import { preferredByInWords, rankOutcome } from '../../../core/pool/match/preference-words.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Reach from '../fields/Reach.svelte';
  import Insist from './Insist.svelte';
  import { livePreference } from './live-preference.ts';
  import MachineList from './MachineList.svelte';

  const draft = useJob();
  const answer = livePreference();
  const preference = $derived(answer.value);
  const insist = $derived(readInsist(draft.doc));
  const outcome = $derived(preference && rankOutcome(preference));
  const preferredBy = $derived(preference && preferredByInWords(preference));
  const verdict = $derived(draft.analysis.result?.verdict);

  function startInsisting(): void {
    draft.edit(setInsist(draft.doc, { wish: preference!.wish!, seconds: USUAL_INSIST_SECONDS }));
  }
</script>

{#if preference || insist}
  <div class="stack">
    {#if preference}
      <div class="pair">
        <MachineList
          title="You like best"
          machines={preference.liked}
          empty={!verdict?.fit
            ? 'No machine fits yet. See Machines.'
            : draft.value('rank')
              ? 'Those that fit all score the same.'
              : 'Move a slider to see.'}
        />
        <MachineList title="The pool would pick" machines={preference.picked} empty="None can start it now." />
      </div>
    {/if}
    {#if insist}
      <Insist {insist} wish={preference?.wish} />
      <Reach commands={['requirements']} />
    {:else if outcome}
      <Notice tone={outcome.isMet ? 'good' : 'warning'}>
        <div class="stack top snug">
          <p>{outcome.sentence}</p>
          {@render offer()}
        </div>
      </Notice>
    {:else if preference?.wish}
      <div>{@render offer()}</div>
    {/if}
    {#if preferredBy}<Notice>{preferredBy}</Notice>{/if}
    {#if preference && !preference.isPoolOrderRead}
      <p class="small muted">This order assumes HTCondor's usual settings, as the pool's own could not be read.</p>
    {/if}
  </div>
{/if}

{#snippet offer()}
  {#if preference?.wish}
    <Button small onclick={startInsisting}>Insist on the best machines for {USUAL_INSIST_SECONDS / 60} minutes</Button>
  {/if}
{/snippet}

<style>
  .pair {
    gap: 8px;
  }
</style>
