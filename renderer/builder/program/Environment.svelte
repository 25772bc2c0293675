<script lang="ts">
  import {
    isVariableName,
    readEnvironment,
    writeEnvironment,
    type EnvironmentRow,
  } from '../../../core/forms/program/arguments.ts';
  import { refuseText } from '../../../core/amounts.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { analyst } from '../../state/analyst.svelte.ts';
  import RowList from '../../ui/RowList.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import CommandField from '../fields/CommandField.svelte';
  import MacroInput from '../fields/MacroInput.svelte';
  import Reading from '../fields/Reading.svelte';

  const draft = useJob();
  const NO_NAME = 'Give this variable a name, or remove it.';
  const platform = $derived(analyst.submitter.opSys === 'WINDOWS' ? 'win32' : 'linux');

  function readName(typed: string, value: string): string {
    const name = typed.trim();
    if (value && !name) refuseText(NO_NAME);
    return !name || isVariableName(name) ? name : refuseText('Type a name without spaces, quotes or =.');
  }
</script>

<CommandField label="Environment variables" commands={['environment']}>
  <Reading
    commands={['environment']}
    value={readEnvironment(draft.doc, platform)}
    write={(rows: EnvironmentRow[]) => writeEnvironment(draft.doc, rows)}
  >
    {#snippet children(rows, onrows)}
      <RowList noun="variable" blank={{ name: '', value: '' }} {rows} {onrows}>
        {#snippet row({ name, value }, change, number)}
          <TextInput
            mono
            spellcheck="false"
            style="width: 38%"
            aria-label="Name of variable {number}"
            problem={value && !name ? NO_NAME : undefined}
            placeholder="NAME"
            value={name}
            onvalue={(typed) => change({ name: readName(typed, value), value })}
          />
          <span class="muted">=</span>
          <MacroInput label="Value of variable {number}" {value} onvalue={(typed) => change({ name, value: typed })} />
        {/snippet}
      </RowList>
    {/snippet}
  </Reading>
</CommandField>
