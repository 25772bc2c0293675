<script lang="ts">
  import { hasJobNumber, JOB_NUMBER } from '../../../core/forms/field-text.ts';
  import type { RunsOf } from '../../../core/forms/runs.ts';
  import { refuseText } from '../../../core/amounts.ts';
  import Field from '../../ui/Field.svelte';
  import MacroInput from '../fields/MacroInput.svelte';
  import CountField from './CountField.svelte';
  import SendFolder from './SendFolder.svelte';

  let { runs, onruns }: { runs: RunsOf<'numbered'>; onruns: (runs: RunsOf<'numbered'>) => void } = $props();
  const id = $props.id();

  function write(pattern: string): void {
    if (!hasJobNumber(pattern)) refuseText(`Put ${JOB_NUMBER} where the number goes.`);
    onruns({ ...runs, pattern });
  }
</script>

<CountField label="Number of folders" count={runs.count} oncount={(count) => onruns({ ...runs, count })} />
<Field label="Folder name" {id} help="{JOB_NUMBER} counts from 0. The folders are beside the submit file.">
  <MacroInput {id} label="Folder name" value={runs.pattern} onvalue={write} />
</Field>
<SendFolder />
