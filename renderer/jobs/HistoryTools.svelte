<script lang="ts">
  import FileDown from '@lucide/svelte/icons/file-down';
  import FileSearch from '@lucide/svelte/icons/file-search';
  import { separatorFor } from '../../core/study/history/csv.ts';
  import { plural } from '../../core/words.ts';
  import { perch } from '../state/bridge.ts';
  import { dropped } from '../state/dropped.svelte.ts';
  import { history } from '../state/history.svelte.ts';
  import { attempt, notices } from '../state/notices.svelte.ts';
  import Button from '../ui/Button.svelte';
  import TextInput from '../ui/TextInput.svelte';

  async function exportCsv(): Promise<void> {
    const filters = [{ name: 'CSV', extensions: ['csv'] }];
    const path = await perch.chooseSavePath({ title: 'Export the history', start: 'Perch history.csv', filters });
    if (!path) return;
    const jobs = await perch.exportHistory({ path, search: history.search, separator: separatorFor() });
    notices.show(`Exported ${plural(jobs, 'job')}.`);
  }

  async function trace(): Promise<void> {
    await dropped.take(await perch.choosePaths({ title: 'Choose a result file', kind: 'files' }));
  }
</script>

<div class="row">
  <TextInput
    type="search"
    aria-label="Search the history"
    placeholder="Search"
    title="Words from a name, a note, a file, a result’s name, a run, a machine or a state such as failed, or a cluster number"
    value={history.search}
    onvalue={(text) => history.find(text)}
  />
  <Button
    icon={FileSearch}
    label="Find where a file came from"
    disabled={!history.total}
    onclick={() => attempt(trace)}
  />
  <Button icon={FileDown} label="Export as CSV" disabled={!history.total} onclick={() => attempt(exportCsv)} />
</div>

<style>
  .row {
    gap: 4px;
    padding: 8px;
    border-bottom: 1px solid var(--line);
  }
</style>
