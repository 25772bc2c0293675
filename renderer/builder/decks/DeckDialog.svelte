<script lang="ts">
  import Undo from '@lucide/svelte/icons/undo-2';
  import { deckName, ownTemplates } from '../../../core/forms/decks/kept.ts';
  import { readRuns, type Runs } from '../../../core/forms/runs.ts';
  import { writeRuns } from '../../../core/forms/runs/write-runs.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import Reading from '../fields/Reading.svelte';
  import DeckAndTable from './DeckAndTable.svelte';

  const draft = useJob();
  const name = deckName(draft.varying!);
  const isOwn = $derived(ownTemplates(draft.doc).some((path) => deckName(path) === name));
  const close = (): void => (draft.varying = undefined);
</script>

<Dialog title="Vary {name}" wide="window" oncancel={close}>
  <Reading
    commands={['queue', 'initialdir']}
    value={readRuns(draft.doc)}
    write={(runs: Runs) => writeRuns(draft.doc, runs, draft.home)}
  >
    {#snippet children(runs, onruns)}<DeckAndTable {runs} {onruns} />{/snippet}
    {#snippet wayOut()}<p class="muted">
        Perch can’t show this queue statement as a table, so type the macros in the deck.
      </p>{/snippet}
  </Reading>
  {#snippet aside()}
    <Button icon={Undo} disabled={!draft.model.canUndo} onclick={() => draft.model.undo()}>Undo</Button>
    <span class="small muted">
      {isOwn
        ? `${name} is a template of your own. Perch asks before it changes it.`
        : `Your ${name} stays as it is. Each case gets a filled copy.`}
    </span>
  {/snippet}
  {#snippet actions()}<Button look="primary" onclick={close}>Done</Button>{/snippet}
</Dialog>
