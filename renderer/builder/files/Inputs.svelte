<script lang="ts">
  import FilePlus from '@lucide/svelte/icons/file-plus';
  import FolderPlus from '@lucide/svelte/icons/folder-plus';
  import { isWholeFolder, readInputs, withInputs } from '../../../core/forms/files.ts';
  import { replaceInputs } from '../../../core/forms/program/script.ts';
  import { shownInput, writtenInputs } from '../../../core/forms/runs/case-folders.ts';
  import { deckOf, withoutDecksOf } from '../../../core/forms/runs/varied-decks.ts';
  import { edited, editsTo } from '../../../core/submit/edit.ts';
  import type { Edit } from '../../../core/text.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { pathOf } from '../../state/bridge.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import DropZone from '../../ui/DropZone.svelte';
  import RowList from '../../ui/RowList.svelte';
  import CommandField from '../fields/CommandField.svelte';
  import MacroInput from '../fields/MacroInput.svelte';
  import Reading from '../fields/Reading.svelte';
  import VaryButton from './VaryButton.svelte';

  const draft = useJob();
  const commands = ['transfer_input_files'];
  const written = $derived(readInputs(draft.doc));
  const inputs = $derived(written.map((entry) => shownInput(draft.doc, entry)));
  const help = $derived(
    written.some(isWholeFolder)
      ? "./ stands for everything in the job's own folder."
      : draft.value('preserve_relative_paths')
        ? undefined
        : 'They arrive side by side where the job runs, so it can open them by name alone.',
  );

  function write(shown: string[]): Edit[] {
    const entries = writtenInputs(draft.doc, shown);
    const next = edited(draft.doc, replaceInputs(draft.doc, entries));
    // Retyping a varied deck's name must not cost its ties, as removing its row does.
    const removed = shown.length < written.length ? written.filter((entry) => !entries.includes(entry)) : [];
    return editsTo(draft.doc, withoutDecksOf(next, removed).text);
  }

  function add(paths: string[]): void {
    const varied = written.map((entry) => deckOf(draft.doc, draft.home, entry));
    const picked = paths.filter((path) => path && !varied.includes(path)).map((path) => draft.inputPath(path));
    draft.edit(replaceInputs(draft.doc, withInputs(written, picked)));
  }
</script>

<CommandField label="Inputs" {commands} {help}>
  <DropZone invitation="Or drop files and folders here." onfiles={(files) => attempt(() => add(files.map(pathOf)))}>
    <Reading commands={[...commands, 'initialdir']} value={inputs} {write}>
      {#snippet children(rows, onrows)}
        <RowList noun="input" addLabel="Type a name" blank="" {rows} {onrows}>
          {#snippet row(value, onvalue, number)}
            <MacroInput label="Input {number}" {value} {onvalue} />
            <VaryButton entry={written[inputs.indexOf(value)] ?? ''} />
          {/snippet}
          {#snippet actions()}
            <Button icon={FilePlus} onclick={() => draft.pick('Choose input files', 'files', add)}>Add files…</Button>
            <Button icon={FolderPlus} onclick={() => draft.pick('Choose input folders', 'folders', add)}>
              Add folder…
            </Button>
          {/snippet}
        </RowList>
      {/snippet}
    </Reading>
  </DropZone>
</CommandField>
