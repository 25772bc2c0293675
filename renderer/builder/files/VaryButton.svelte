<script lang="ts">
  import { deckName, isFilledCopy } from '../../../core/forms/decks/kept.ts';
  import { deckOf } from '../../../core/forms/runs/varied-decks.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Button from '../../ui/Button.svelte';

  /** As the file has it. */
  let { entry }: { entry: string } = $props();

  const draft = useJob();
  const path = $derived(deckOf(draft.doc, draft.home, entry));
  const isVaried = $derived(isFilledCopy(draft.doc, entry));
</script>

{#if path}
  <Button title={deckName(path)} style="min-width: 118px" onclick={() => (draft.varying = path)}>
    {isVaried ? 'Varied: open' : 'Vary this file'}<span class="visually-hidden">: {deckName(path)}</span>
  </Button>
{/if}
