<script lang="ts">
  import {
    isVariableName,
    readEnvironment,
    writeEnvironment,
    type EnvironmentRow,
  } from '../../../core/builders/program-arguments.ts';
  import { analysis } from '../../state/analysis.svelte.ts';
  import { draft } from '../../state/draft.svelte.ts';
  import Notice from '../../ui/Notice.svelte';
  import RowList from '../../ui/RowList.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import CommandField from '../CommandField.svelte';
  import MacroInput from '../fields/MacroInput.svelte';
  import Reading from '../fields/Reading.svelte';

  const platform = $derived(analysis.submitter.opSys === 'WINDOWS' ? 'win32' : 'linux');
  const isLeftOut = ({ name, value }: EnvironmentRow): boolean =>
    Boolean(name || value) && !isVariableName(name.trim());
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
            aria-invalid={isLeftOut({ name, value })}
            placeholder="NAME"
            value={name}
            onvalue={(typed) => change({ name: typed, value })}
          />
          <span class="muted">=</span>
          <MacroInput label="Value of variable {number}" {value} onvalue={(typed) => change({ name, value: typed })} />
        {/snippet}
      </RowList>
      {#if rows.some(isLeftOut)}
        <Notice tone="warning">A variable is left out until it has a name without spaces, quotes or =.</Notice>
      {/if}
    {/snippet}
  </Reading>
</CommandField>
