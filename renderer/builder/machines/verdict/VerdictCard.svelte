<!-- @component The draft's verdict, kept in view above the Machines step. -->
<script lang="ts">
  import { preferredByInWords } from '../../../../core/pool/match/preference-words.ts';
  import type { Offer } from '../../../../core/pool/why-not/explain.ts';
  import { useJob } from '../../../documents/job.svelte.ts';
  import PoolAge from '../../../pool/PoolAge.svelte';
  import { analyst } from '../../../state/analyst.svelte.ts';
  import { livePreference } from '../../preference/live-preference.ts';
  import AskMachine from './AskMachine.svelte';
  import Explanation from './Explanation.svelte';

  const draft = useJob();
  let isOpen = $state(false);
  let card: HTMLElement | undefined = $state();
  const whyNot = $derived(analyst.pool && draft.analysis.result?.whyNot);
  const preference = livePreference();
  const preferredBy = $derived(preference.value && preferredByInWords(preference.value));

  // Open, it is too tall to stick, and goes back to its place at the top of the form.
  $effect(() => {
    if (isOpen) card?.closest('.scroller')?.scrollTo({ top: 0 });
  });

  async function take({ label }: Offer): Promise<void> {
    // The edits on show may be for the text as it was a keystroke ago.
    const result = draft.analysis.isCurrent ? draft.analysis.result : await draft.analysis.settled();
    const offer = result?.whyNot?.offers?.find((each) => each.label === label);
    if (!offer || !draft.analysis.isCurrent) return;
    draft.edit(offer.edits);
    // The button is about to go, and would take the keyboard's place with it.
    card?.focus({ preventScroll: true });
  }

  const GAP = 36;

  /**
   * For a card that sticks to the top of a scrolling form. As it grows or shrinks, the form scrolls by as much, so the
   * field being typed in stays where it is, unless the card would then cover it.
   */
  function holdFieldStill(card: HTMLElement): (() => void) | undefined {
    const scroller = card.closest<HTMLElement>('.scroller');
    if (!scroller) return undefined;
    let height = card.offsetHeight;
    // The browser's own anchoring does nothing at the top of the form, and elsewhere would scroll a second time.
    scroller.style.overflowAnchor = 'none';
    const observer = new ResizeObserver(() => {
      const growth = card.offsetHeight - height;
      height = card.offsetHeight;
      scroller.style.scrollPaddingTop = `${Math.min(height + GAP, scroller.clientHeight / 2)}px`;
      const field = document.activeElement;
      if (!field || !scroller.contains(field) || card.contains(field)) return;
      const room = field.getBoundingClientRect().top - scroller.getBoundingClientRect().top - height - GAP;
      scroller.scrollTop += Math.min(growth, room);
    });
    observer.observe(card);
    return () => observer.disconnect();
  }
</script>

<div bind:this={card} class={{ sticks: !isOpen }} tabindex="-1" {@attach holdFieldStill}>
  {#if whyNot}
    <Explanation {whyNot} {preferredBy} bind:isOpen onoffer={take}>
      {#snippet aside()}<PoolAge />{/snippet}
      <AskMachine />
    </Explanation>
  {:else}
    <div class="card row wrap">
      <p class="grow muted">
        {analyst.pool ? 'The file has no job for the pool’s machines.' : 'Machines are not known yet.'}
      </p>
      <PoolAge />
    </div>
  {/if}
</div>

<style>
  div {
    outline: none;
  }
  div[tabindex] {
    margin: -6px -4px -8px;
    padding: 6px 4px 4px;
    background: var(--surface);
  }
  /* In a low window it would leave no room for the form. */
  @media (min-height: 560px) {
    .sticks {
      position: sticky;
      top: 0;
      z-index: 1;
      max-height: 50vh;
      overflow-y: auto;
    }
  }
</style>
