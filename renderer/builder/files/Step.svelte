<script lang="ts">
  import { pathValue, readTransfer, type Transfer } from '../../../core/forms/files.ts';
  import { setCommand } from '../../../core/submit/edit.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import ValueList from '../../jobs/values/ValueList.svelte';
  import Button from '../../ui/Button.svelte';
  import Select from '../../ui/Select.svelte';
  import CommandField from '../fields/CommandField.svelte';
  import More from '../fields/More.svelte';
  import RawRow from '../fields/RawRow.svelte';
  import Reading from '../fields/Reading.svelte';
  import Fetching from './Fetching.svelte';
  import Inputs from './Inputs.svelte';
  import PathField from './PathField.svelte';
  import Results from './Results.svelte';
  import VaryButton from './VaryButton.svelte';

  const draft = useJob();
  const id = $props.id();
  const transfer = $derived(readTransfer(draft.doc));
  const transfers = [
    { value: 'YES', label: 'Always' },
    { value: 'IF_NEEDED', label: 'Only where there is no shared disk' },
    { value: 'NO', label: 'Never: the machines share my disk' },
  ] as const;
  const rawCommands = ['transfer_output_remaps', 'when_to_transfer_output', 'preserve_relative_paths'];
  const rawInUse = $derived(rawCommands.filter((command) => draft.value(command) !== undefined));

  const useInput = ([path]: string[]): void => draft.set({ input: pathValue(draft.inputPath(path!)) });
</script>

<Inputs />
<Results />
<ValueList />
<Fetching />
<More
  label="Printed output, logs and standard input"
  commands={['input', 'output', 'error', 'log', 'should_transfer_files', ...rawCommands]}
  isInUse={Boolean(draft.value('input')) || (transfer !== 'YES' && transfer !== 'IF_NEEDED') || rawInUse.length > 0}
>
  <PathField command="output" label="What it prints" placeholder="Not kept" />
  <PathField command="error" label="Its error messages" placeholder="Not kept" />
  <PathField
    command="log"
    label="Event log"
    placeholder="None"
    help="HTCondor's own record of when and where each job ran."
  />
  <PathField
    command="input"
    label="Standard input"
    placeholder="None"
    help="A file that the program reads as if it were typed, like < at a prompt."
  >
    <Button
      aria-label="Browse for standard input"
      onclick={() => draft.pick('Choose the standard input', 'file', useInput)}
    >
      Browse…
    </Button>
    <VaryButton entry={draft.value('input') ?? ''} />
  </PathField>
  <CommandField label="Copy files to the machine" {id} commands={['should_transfer_files']}>
    <Reading
      commands={['should_transfer_files']}
      value={transfer}
      write={(value: Transfer) => setCommand(draft.doc, 'should_transfer_files', value)}
    >
      {#snippet children(value, onvalue)}<Select {id} options={transfers} {value} {onvalue} />{/snippet}
    </Reading>
  </CommandField>
  {#if rawInUse.length > 0}
    <CommandField label="Also in the file" commands={rawInUse}>
      {#each rawInUse as command (command)}<RawRow {command} />{/each}
    </CommandField>
  {/if}
</More>
