<!-- @component Keeps the job's templates in step with its text, and shows the deck that is being varied. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { readKept } from '../../../core/forms/decks/kept.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { keepTemplates } from '../../documents/templates.ts';
  import DeckDialog from './DeckDialog.svelte';

  const draft = useJob();
  const kept = $derived(
    readKept(draft.doc)
      .map((deck) => JSON.stringify([draft.folder, deck]))
      .join(),
  );

  $effect(() => {
    if (kept) untrack(() => keepTemplates(draft));
  });
</script>

{#if draft.varying}
  {#key draft.varying}<DeckDialog />{/key}
{/if}
