<script lang="ts">
  import { untrack } from 'svelte';
  import { endingOf, folderTable, type Entry } from '../../../core/forms/sweep/folder.ts';
  import { definedNames } from '../../../core/forms/sweep/names.ts';
  import type { Table } from '../../../core/forms/sweep/table.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Select from '../../ui/Select.svelte';
  import FillDialog, { type Filling } from './FillDialog.svelte';

  const draft = useJob();
  let { entries, ...fill }: Filling & { entries: Entry[] } = $props();

  const files = $derived(entries.filter(({ kind }) => kind === 'file'));
  const extensions = $derived([...new Set(files.map(({ name }) => endingOf(name)))].filter(Boolean).sort());
  let wanted = $state(untrack(() => (files.length * 2 >= entries.length ? 'file' : 'folder')));

  function make(): Table {
    const chosen = entries.filter(
      ({ kind, name }) => kind === wanted || (kind === 'file' && endingOf(name) === wanted),
    );
    return folderTable(chosen, (path) => draft.relative(path), definedNames(draft.doc));
  }
</script>

<FillDialog title="What is in a folder" {make} {...fill}>
  <label class="row">
    A run for each
    <Select
      style="width: auto"
      value={wanted}
      options={[
        { value: 'file', label: 'file' },
        ...extensions.map((extension) => ({ value: extension, label: `${extension} file` })),
        { value: 'folder', label: 'subfolder' },
      ]}
      onvalue={(chosen) => (wanted = chosen)}
    />
  </label>
</FillDialog>
