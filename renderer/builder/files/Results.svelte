<script lang="ts">
  import { readResults, writeResults, type Results } from '../../../core/forms/files.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Choice from '../../ui/Choice.svelte';
  import Notice from '../../ui/Notice.svelte';
  import RowList from '../../ui/RowList.svelte';
  import CommandField from '../fields/CommandField.svelte';
  import MacroInput from '../fields/MacroInput.svelte';
  import Reading from '../fields/Reading.svelte';

  const draft = useJob();
  const commands = ['transfer_output_files'];
  const kinds = [
    { value: 'everything', label: 'Everything new, subfolders included' },
    { value: 'top', label: 'New files, but no subfolders' },
    { value: 'listed', label: 'Only what I name' },
  ] as const;
</script>

<CommandField label="What comes back" {commands}>
  <Reading {commands} value={readResults(draft.doc)} write={(results: Results) => writeResults(draft.doc, results)}>
    {#snippet children({ kind, files }, change)}
      <Choice
        label="Results"
        options={kinds}
        value={kind}
        onvalue={(chosen) => change({ kind: chosen, files: files.length > 0 ? files : [''] })}
      />
      {#if kind === 'listed'}
        <RowList noun="result" blank="" rows={files} onrows={(rows) => change({ kind, files: rows })}>
          {#snippet row(value, onvalue, number)}
            <MacroInput label="Result {number}" placeholder="A file or folder" {value} {onvalue} />
          {/snippet}
        </RowList>
        {#if files.some((file) => /[*?]/.test(file))}
          <Notice tone="warning">
            HTCondor takes no wildcards here. Bring back everything, and give the pattern under “Leave some results on
            the access point”.
          </Notice>
        {:else}
          <p class="small muted">A job that does not make all of these is put on hold.</p>
        {/if}
      {/if}
    {/snippet}
  </Reading>
</CommandField>
