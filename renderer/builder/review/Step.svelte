<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { describeRank } from '../../../core/forms/machines/rank.ts';
  import { describeMachines } from '../../../core/forms/machines/requirements-words.ts';
  import {
    describeFailure,
    describeFiles,
    describeProgram,
    describeRuns,
    reviewCaveat,
  } from '../../../core/analysis/review.ts';
  import { preferredByInWords } from '../../../core/pool/match/preference-words.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Notice from '../../ui/Notice.svelte';
  import { livePreference } from '../preference/live-preference.ts';
  import { steps } from '../fields/steps.ts';
  import LeftOut from './LeftOut.svelte';
  import OneJob from './OneJob.svelte';

  const draft = useJob();
  const preference = livePreference();
  const preferredBy = $derived(preference.value && preferredByInWords(preference.value));
  const sentences: Record<string, string[]> = $derived({
    program: describeProgram(draft.doc),
    files: describeFiles(draft.doc),
    runs: describeRuns(draft.doc, draft.analysis.result?.jobs ?? null),
    machines: describeMachines(draft.doc),
    preference: [...describeRank(draft.doc), ...(preferredBy ? [preferredBy] : [])],
    failure: describeFailure(draft.doc),
  });
  const caveat = $derived(reviewCaveat(draft.doc));
</script>

{#if caveat}<Notice>{caveat}</Notice>{/if}
<LeftOut />
<ul class="plain-list card divided">
  {#each steps.filter(({ name }) => sentences[name]?.length) as { name, label, icon: Glyph } (name)}
    <li>
      <button class="flat" onclick={() => (draft.page = name)}>
        <span class="glyph"><Glyph size={16} /></span>
        <span class="sentences stack grow">
          <span class="visually-hidden">{label}:</span>
          {#each sentences[name]! as sentence, index (index)}<span>{sentence}</span>{/each}
        </span>
        <span class="muted"><ChevronRight size={16} /></span>
      </button>
    </li>
  {/each}
</ul>
{#if draft.analysis.result?.jobs && !draft.isBlank}<OneJob jobs={draft.analysis.result.jobs} />{/if}

<style>
  button {
    display: flex;
    gap: 12px;
    width: 100%;
    padding: 10px 10px 10px 14px;
    overflow-wrap: anywhere;
  }
  span > :global(svg) {
    display: block;
    margin-top: 2px;
  }
  .sentences {
    gap: 3px;
  }
  .glyph {
    color: var(--accent);
  }
</style>
