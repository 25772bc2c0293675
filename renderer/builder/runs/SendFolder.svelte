<script lang="ts">
  import { isWholeFolder, readInputs, WHOLE_FOLDER, writeInputs } from '../../../core/forms/files.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Checkbox from '../../ui/Checkbox.svelte';

  const draft = useJob();
  const inputs = $derived(readInputs(draft.doc));

  function send(on: boolean): void {
    const others = inputs.filter((entry) => !isWholeFolder(entry));
    draft.edit(writeInputs(draft.doc, on ? [WHOLE_FOLDER, ...others] : others));
  }
</script>

<div>
  <Checkbox checked={inputs.some(isWholeFolder)} onvalue={send}>Send each job everything in its folder</Checkbox>
  <p class="small muted">Its results return to that folder.</p>
</div>
