<!-- @component An expression as text, with its message under it. -->
<script lang="ts">
  import Messages from '../../ui/Messages.svelte';
  import TextInput from '../../ui/TextInput.svelte';

  interface Props {
    label: string;
    value: string;
    placeholder?: string;
    onvalue: (text: string) => void;
  }

  let { label, ...input }: Props = $props();
</script>

<div class="stack grow">
  <Messages><TextInput kind="expression" mono aria-label={label} {...input} /></Messages>
</div>
