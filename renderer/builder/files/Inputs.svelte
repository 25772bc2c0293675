<script lang="ts">
  import FilePlus from '@lucide/svelte/icons/file-plus';
  import FolderPlus from '@lucide/svelte/icons/folder-plus';
  import { isWholeFolder, readInputs, withInputs } from '../../../core/forms/files.ts';
  import { replaceInputs } from '../../../core/forms/program/script.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { pathOf } from '../../state/bridge.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import DropZone from '../../ui/DropZone.svelte';
  import RowList from '../../ui/RowList.svelte';
  import CommandField from '../fields/CommandField.svelte';
  import MacroInput from '../fields/MacroInput.svelte';
  import Reading from '../fields/Reading.svelte';

  const draft = useJob();
  const commands = ['transfer_input_files'];
  const inputs = $derived(readInputs(draft.doc));
  const help = $derived(
    inputs.some(isWholeFolder)
      ? "./ stands for everything in the job's own folder."
      : draft.value('preserve_relative_paths')
        ? undefined
        : 'They arrive side by side where the job runs, so it can open them by name alone.',
  );

  function add(paths: string[]): void {
    draft.edit(
      replaceInputs(
        draft.doc,
        withInputs(
          inputs,
          paths.filter(Boolean).map((path) => draft.inputPath(path)),
        ),
      ),
    );
  }
</script>

<CommandField label="Inputs" {commands} {help}>
  <DropZone invitation="Or drop files and folders here." onfiles={(files) => attempt(() => add(files.map(pathOf)))}>
    <Reading {commands} value={inputs} write={(rows: string[]) => replaceInputs(draft.doc, rows)}>
      {#snippet children(rows, onrows)}
        <RowList noun="input" addLabel="Type a name" blank="" {rows} {onrows}>
          {#snippet row(value, onvalue, number)}<MacroInput label="Input {number}" {value} {onvalue} />{/snippet}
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
