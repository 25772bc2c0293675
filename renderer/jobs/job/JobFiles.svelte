<!-- @component The files that one job returned, wherever they are now. -->
<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import Pick from '@lucide/svelte/icons/mouse-pointer-click';
  import type { ResultFile } from '../../../core/study/result-files.ts';
  import { fileNoteInWords } from '../../../core/study/plan/left-words.ts';
  import { sizeInWords } from '../../../core/words.ts';
  import { perch } from '../../state/bridge.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import DataTable, { type Column } from '../../ui/DataTable.svelte';

  type Act = (file: ResultFile) => void;
  let { files, onopen, onpick }: { files: ResultFile[]; onopen: Act; onpick: Act } = $props();

  const columns: Column[] = [
    { name: 'name', label: 'File', width: 100, grow: 2 },
    { name: 'bytes', label: 'Size', width: 75, numeric: true },
    { name: 'note', label: 'Note', width: 110, grow: 2 },
    { name: 'show', label: 'Use', width: 76 },
  ];
  const load = async (offset: number, limit: number): Promise<ResultFile[]> => files.slice(offset, offset + limit);
</script>

<div class="table">
  {#if files.length}
    <DataTable label="Its results" {columns} count={files.length} {load} keyOf={({ name }) => name} {onopen}>
      {#snippet cell(file, column)}
        {#if column === 'name'}
          <span title={file.path}>{file.name || 'Results'}</span>
        {:else if column === 'bytes'}
          {file.path ? sizeInWords(file.bytes) : ''}
        {:else if column === 'note'}
          <span class="muted" title={fileNoteInWords(file)}>{fileNoteInWords(file)}</span>
        {:else if file.state !== 'gone'}
          <Button
            look="subtle"
            small
            icon={FolderOpen}
            label="Show {file.name} in its folder"
            onclick={() => attempt(() => perch.reveal(file.path!))}
          />
          {#if file.name}
            <Button look="subtle" small icon={Pick} label="Pick a value in {file.name}" onclick={() => onpick(file)} />
          {/if}
        {/if}
      {/snippet}
    </DataTable>
  {:else}
    <p class="muted">Nothing has come back from this job.</p>
  {/if}
</div>

<style>
  .table {
    display: flex;
    flex: 1;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    contain: size;
  }
  p {
    padding: 6px 10px;
  }
</style>
