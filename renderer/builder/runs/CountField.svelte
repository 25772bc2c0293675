<script lang="ts">
  import { isCount } from '../../../core/builders/runs.ts';
  import Field from '../../ui/Field.svelte';
  import Notice from '../../ui/Notice.svelte';
  import TextInput from '../../ui/TextInput.svelte';

  interface Props {
    label: string;
    help?: string;
    count: string;
    oncount: (count: string) => void;
  }

  let { label, help, count, oncount }: Props = $props();
  const id = $props.id();
</script>

<Field {label} {id} {help}>
  <TextInput
    {id}
    inputmode="numeric"
    style="width: 110px"
    placeholder="1"
    aria-invalid={!isCount(count)}
    value={count}
    onvalue={(text) => oncount(text.trim())}
  />
  {#if !isCount(count)}<Notice tone="warning">Type a whole number, in digits only.</Notice>{/if}
</Field>
