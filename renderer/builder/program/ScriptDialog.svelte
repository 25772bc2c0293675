<!-- @component A script to read and edit before it is saved. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Script } from '../../../core/forms/paste/script.ts';
  import { toFailure, type Failure } from '../../../core/errors.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import FailureNotice from '../../ui/FailureNotice.svelte';

  interface Props {
    title: string;
    action: string;
    script: Script;
    /** What it throws is shown, and the text stays. */
    onsave: (script: Script) => Promise<void>;
    oncancel: () => void;
  }

  let { title, action, script, onsave, oncancel }: Props = $props();
  let text = $state(untrack(() => script.text));
  let failure: Failure | undefined = $state.raw();
</script>

<Dialog
  {title}
  {action}
  wide
  {oncancel}
  onsubmit={() => onsave({ shell: script.shell, text }).catch((error) => (failure = toFailure(error)))}
>
  <textarea class="control mono" aria-label="Script" rows="14" spellcheck="false" bind:value={text}></textarea>
  <p class="small muted">
    It runs in the job’s own folder on the machine, where only the files that you send are. Paths on this computer mean
    nothing there.
  </p>
  <FailureNotice {failure} />
</Dialog>

<style>
  textarea {
    flex: none;
    white-space: pre;
    resize: vertical;
  }
</style>
