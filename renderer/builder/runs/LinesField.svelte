<script lang="ts">
  import Field from '../../ui/Field.svelte';
  import TextInput from '../../ui/TextInput.svelte';

  interface Props {
    label: string;
    placeholder: string;
    help?: string;
    lines: string[];
    onlines: (lines: string[]) => void;
    onpaste?: (event: ClipboardEvent) => void;
  }

  let { label, placeholder, help, lines, onlines, onpaste }: Props = $props();
  const id = $props.id();
</script>

<Field {label} {id} {help}>
  <TextInput
    {id}
    kind="lines"
    mono
    {placeholder}
    {onpaste}
    value={lines.join('\n')}
    onvalue={(text) => onlines(text.split('\n'))}
  />
</Field>
