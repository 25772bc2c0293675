<!-- @component One rule's fields. It lights the rule's text. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import type { Edit, Range } from '../../core/text.ts';
  import { useRules } from '../documents/rules.svelte.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Messages from '../ui/Messages.svelte';

  interface Props {
    label: string;
    ranges: readonly Range[];
    removal?: () => Edit[];
    /** `write` is for buttons and boxes to tick. A text field is marked by what its edit throws. */
    children: Snippet<[write: (edits: () => Edit[]) => void]>;
  }

  let { label, ranges, removal, children }: Props = $props();
  const siteRules = useRules();
  let hasFocus = $state(false);

  const write = (edits: () => Edit[]): void => void attempt(() => siteRules.edit(edits()));

  function leave(): void {
    // Focus also leaves when the card is taken away, and state can't change during that.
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
    <Messages>{@render children(write)}</Messages>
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
  .card :global(select) {
    field-sizing: content;
  }
</style>
