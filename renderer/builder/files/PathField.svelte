<script lang="ts">
  import type { Snippet } from 'svelte';
  import { fieldText, typedPath } from '../../../core/forms/field-text.ts';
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
</script>

<CommandField {label} {id} {help} commands={[command]}>
  <div class="row">
    <MacroInput
      {id}
      {label}
      {placeholder}
      value={fieldText(draft.value(command))}
      onvalue={(text) => draft.set({ [command]: typedPath(text) })}
    />
    {@render children?.()}
  </div>
</CommandField>
