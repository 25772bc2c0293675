<script lang="ts">
  import FolderPlus from '@lucide/svelte/icons/folder-plus';
  import { pathValue } from '../../../core/forms/files.ts';
  import type { RunsOf } from '../../../core/forms/runs.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { pathOf } from '../../state/bridge.ts';
  import Button from '../../ui/Button.svelte';
  import DropZone from '../../ui/DropZone.svelte';
  import CountField from './CountField.svelte';
  import LinesField from './LinesField.svelte';
  import SendFolder from './SendFolder.svelte';

  let { runs, onruns }: { runs: RunsOf<'folders'>; onruns: (runs: RunsOf<'folders'>) => void } = $props();
  const draft = useJob();
  let isRepeated = false;
  // Once shown, the field stays while it is emptied and retyped.
  const showsCount = $derived.by(() => (isRepeated ||= runs.count !== ''));

  function add(paths: string[]): void {
    const picked = paths.filter(Boolean).map((path) => pathValue(draft.relative(path)));
    picked.sort(new Intl.Collator('en', { numeric: true }).compare);
    onruns({ ...runs, folders: [...new Set([...runs.folders.filter(Boolean), ...picked])] });
  }
</script>

<DropZone onfiles={(files) => add(files.map(pathOf))}>
  <LinesField
    label="Folders"
    placeholder="Drop folders here, or type one to a line"
    lines={runs.folders}
    onlines={(folders) => onruns({ ...runs, folders })}
  />
  <div>
    <Button icon={FolderPlus} onclick={() => draft.pick('Choose a folder for each run', 'folders', add)}>
      Add folders…
    </Button>
  </div>
</DropZone>
{#if showsCount}
  <CountField label="Runs of each" count={runs.count} oncount={(count) => onruns({ ...runs, count })} />
{/if}
<SendFolder />
