<!-- @component Where a job fits and why not elsewhere. It knows nothing of the draft, so it serves any job. -->
<script lang="ts">
  import Ban from '@lucide/svelte/icons/ban';
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleMinus from '@lucide/svelte/icons/circle-minus';
  import Hourglass from '@lucide/svelte/icons/hourglass';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { Snippet } from 'svelte';
  import { fitsNowhere, groupInWords, type Offer, type WhyNot } from '../../../../core/pool/why-not/explain.ts';
  import { plural } from '../../../../core/words.ts';
  import Button from '../../../ui/Button.svelte';
  import Status from '../../../ui/Status.svelte';
  import ConditionTable from './ConditionTable.svelte';

  interface Props {
    whyNot: WhyNot;
    /** A sentence on the machines that prefer this job. */
    preferredBy?: string;
    isOpen?: boolean;
    onoffer?: (offer: Offer) => void;
    /** Beside the heading. */
    aside?: Snippet;
    /** At the top of the details. */
    children?: Snippet;
  }

  let { whyNot, preferredBy, isOpen = $bindable(false), onoffer, aside, children }: Props = $props();

  const { groups, conflict, refusals, offers = [], sweep = [], wait, unknown } = $derived(whyNot);
  const isStuck = $derived(fitsNowhere(whyNot));
  const fit = $derived(groups.free + groups.busy);
  const [cause, ...notes] = $derived(isStuck ? [...conflict, ...refusals] : []);

  const looks = [
    { group: 'free', icon: CircleCheck, tone: 'good' },
    { group: 'busy', icon: Hourglass, tone: 'accent' },
    { group: 'refuse', icon: Ban, tone: 'warning' },
    { group: 'never', icon: CircleMinus, tone: 'muted' },
  ] as const;
</script>

<section class={['card stack', { isStuck }]} aria-label="Where it can run">
  <div class="row wrap heading">
    <h2 class="grow">
      {#if isStuck}
        <Status icon={TriangleAlert} word="No machine can run it" tone="danger" />
      {:else}
        {sweep.length ? 'The first job fits' : 'It fits'} {plural(fit, 'machine')}
      {/if}
    </h2>
    {@render aside?.()}
  </div>
  <div class="bar" aria-hidden="true">
    {#each looks.filter(({ group }) => groups[group]) as { group, tone } (group)}
      <span style:flex={groups[group]} style:color="var(--{group === 'never' ? 'control-line' : tone})"></span>
    {/each}
  </div>
  <ul class="plain-list row wrap small" aria-label="Machines by group">
    {#each looks as { group, icon, tone } (group)}
      <li><Status {icon} word={groupInWords(group, groups[group])} tone={groups[group] ? tone : 'muted'} /></li>
    {/each}
  </ul>
  <div class="stack causes" aria-live="polite">
    {#if cause}<p>{cause}</p>{/if}
    {#each notes as note, index (index)}<p class={{ 'small muted': conflict.length }}>{note}</p>{/each}
    {#each sweep as sentence, index (index)}<p class="small text-warning">{sentence}</p>{/each}
    {#if preferredBy}<p class="small">{preferredBy}</p>{/if}
    {#if wait}<p class="small text-warning">{wait}</p>{/if}
    {#if unknown}<p class="small text-warning">Perch can't be sure, because {unknown}.</p>{/if}
  </div>
  {#if onoffer && offers.length}
    <div class="stack offers" role="group" aria-label="Changes that fit">
      {#each offers as offer, index (index)}
        <button type="button" class="row" onclick={() => onoffer(offer)}>
          <span class="grow">{offer.label}</span>
          <span class="small fits">fits {plural(offer.fit, 'machine')}</span>
        </button>
      {/each}
    </div>
  {/if}
  <div class="more">
    <Button
      look="link"
      small
      icon={isOpen ? ChevronDown : ChevronRight}
      aria-expanded={isOpen}
      onclick={() => (isOpen = !isOpen)}
    >
      What the job needs
    </Button>
  </div>
  {#if isOpen}
    {@render children?.()}
    <ConditionTable conditions={whyNot.conditions} />
    {#each isStuck ? [] : refusals as refusal, index (index)}<p class="small">{refusal}</p>{/each}
  {/if}
</section>

<style>
  section {
    gap: 6px;
    padding: 8px 12px 6px;
    overflow-wrap: anywhere;
  }
  .isStuck {
    border-color: color-mix(in srgb, var(--danger) 45%, var(--line));
  }
  .heading {
    gap: 0 8px;
    min-height: 24px;
  }
  h2 {
    min-width: max-content;
  }
  .causes,
  .offers {
    gap: 4px;
  }
  .causes:not(:has(p)) {
    margin-bottom: -6px;
  }
  .offers button {
    padding: 3px 10px;
    border: 1px solid var(--control-line);
    border-radius: var(--radius);
    background: var(--accent-soft);
    text-align: left;
  }
  .offers button:hover {
    border-color: var(--accent);
  }
  .fits {
    color: var(--good);
    white-space: nowrap;
  }
  .more {
    margin: -2px 0 0 -8px;
    font-size: 13px;
  }
  .bar {
    display: flex;
    flex: none;
    gap: 2px;
    height: 6px;
    overflow: hidden;
    border-radius: 3px;
    forced-color-adjust: none;
  }
  .bar span {
    min-width: 4px;
    background: currentColor;
    transition: flex 200ms;
  }
  ul {
    gap: 2px 14px;
    font-variant-numeric: tabular-nums;
  }
</style>
