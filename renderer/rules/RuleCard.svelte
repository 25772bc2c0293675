<!-- @component One rule's fields. It lights the rule's text, and says why what was typed can't be written. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import type { Edit, Range } from '../../core/text.ts';
  import { tryEdit } from '../builder/machines/try-edit.ts';
  import { siteRules } from '../state/site-rules.svelte.ts';
  import Button from '../ui/Button.svelte';

  interface Props {
    label: string;
    ranges: readonly Range[];
    removal?: () => Edit[];
    children: Snippet<[write: (edits: () => Edit[]) => void]>;
  }

  let { label, ranges, removal, children }: Props = $props();
  let problem: string | undefined = $state();
  let hasFocus = $state(false);

  const write = (edits: () => Edit[]): void => void (problem = tryEdit(edits, siteRules));

  function leave(): void {
    // Focus also leaves when the card is taken away, and state can't change during that.
    queueMicrotask(() => (problem = undefined));
    queueMicrotask(() => (hasFocus = false));
  }

  $effect(() => {
    if (!hasFocus) return;
    siteRules.lit = ranges;
    return () => (siteRules.lit = []);
  });
</script>

<div
  class="card"
  role="group"
  aria-label={label}
  onfocusin={() => queueMicrotask(() => (hasFocus = true))}
  onfocusout={leave}
>
  <div class="stack grow">
    {@render children(write)}
    {#if problem}<p class="small problem" role="alert">{problem}</p>{/if}
  </div>
  {#if removal}<Button look="subtle" icon={X} label="Remove {label}" onclick={() => write(removal)} />{/if}
</div>

<style>
  .card {
    display: flex;
    align-items: start;
    gap: 4px;
    padding: 10px 6px 10px 12px;
  }
  .card :global(.row) {
    gap: 6px;
  }
  .card :global(strong) {
    font-weight: 600;
  }
  .card :global(select) {
    field-sizing: content;
  }
  .problem {
    color: var(--danger);
  }
</style>
