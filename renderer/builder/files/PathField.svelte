<script lang="ts">
  import type { Snippet } from 'svelte';
  import { fieldText, typedPath } from '../../../core/forms/field-text.ts';
  import { shownInput, writtenInput } from '../../../core/forms/runs/case-folders.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import CommandField from '../fields/CommandField.svelte';
  import MacroInput from '../fields/MacroInput.svelte';

  interface Props {
    command: string;
    label: string;
    placeholder: string;
    help?: string;
    children?: Snippet;
  }

  let { command, label, placeholder, help, children }: Props = $props();
  const draft = useJob();
  const id = $props.id();
  const isInput = $derived(command === 'input');
  const written = $derived(fieldText(draft.value(command)));
</script>

<CommandField {label} {id} {help} commands={[command]}>
  <div class="row">
    <MacroInput
      {id}
      {label}
      {placeholder}
      value={isInput ? shownInput(draft.doc, written) : written}
      onvalue={(text) => draft.set({ [command]: typedPath(isInput ? writtenInput(draft.doc, text) : text) })}
    />
    {@render children?.()}
  </div>
</CommandField>
