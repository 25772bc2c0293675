<script lang="ts">
  import { readCaseFolders } from '../../../core/forms/runs.ts';
  import { whyNoCaseFolders } from '../../../core/forms/runs/case-folders.ts';
  import { readFills } from '../../../core/submit/decks/fills.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Checkbox from '../../ui/Checkbox.svelte';

  let { onvalue }: { onvalue: (isOn: boolean) => void } = $props();

  const draft = useJob();
  const folders = $derived(readCaseFolders(draft.doc));
  const obstacle = $derived(
    folders ? readFills(draft.doc).length > 0 && 'A varied deck needs one.' : whyNoCaseFolders(draft.doc),
  );
</script>

<div>
  <Checkbox checked={Boolean(folders)} disabled={Boolean(obstacle)} {onvalue}>A folder for each case</Checkbox>
  <p class="small muted">
    {#if folders}Results go to <code>{draft.value('initialdir')}</code>, which Perch makes.
    {:else if !obstacle}Without one, results of the same name land on each other.{/if}
    {obstacle || ''}
  </p>
</div>
