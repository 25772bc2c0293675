<script lang="ts">
  import Field from '../../ui/Field.svelte';

  interface Props {
    label: string;
    placeholder: string;
    help?: string;
    lines: string[];
    onlines: (lines: string[]) => void;
  }

  let { label, placeholder, help, lines, onlines }: Props = $props();
  const id = $props.id();
</script>

<Field {label} {id} {help}>
  <textarea
    {id}
    class="control mono"
    spellcheck="false"
    {placeholder}
    bind:value={() => lines.join('\n'), (text) => onlines(text.split('\n'))}></textarea>
</Field>

<style>
  textarea {
    min-height: 72px;
    max-height: 172px;
    field-sizing: content;
    resize: none;
  }
</style>
