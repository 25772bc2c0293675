<script lang="ts">
  import { readWhole } from '../../../core/amounts.ts';
  import Field from '../../ui/Field.svelte';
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
    value={count}
    onvalue={(text) => oncount(text.trim() && String(readWhole(text)))}
  />
</Field>
