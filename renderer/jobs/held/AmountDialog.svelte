<script lang="ts">
  import { untrack } from 'svelte';
  import type { Limit } from '../../../core/study/hold-facts.ts';
  import { amountInWords, limitNames, readLimit } from '../../../core/study/holds/amounts.ts';
  import { refuseText } from '../../../core/amounts.ts';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import Field from '../../ui/Field.svelte';
  import TextInput from '../../ui/TextInput.svelte';

  interface Props {
    limit: Limit;
    /** What was too little. */
    from: number;
    proposed: number;
    /** Undefined stands for Cancel. */
    onclose: (amount?: number) => void;
  }

  let { limit, from, proposed, onclose }: Props = $props();
  const id = $props.id();
  let text = $state(untrack(() => amountInWords(limit, proposed)));

  function write(typed: string): void {
    if (readLimit(limit, typed) <= from)
      refuseText(`Give more than ${amountInWords(limit, from)}, which was too little.`);
    text = typed;
  }
</script>

<Dialog title="Raise {limitNames[limit]}" oncancel={() => onclose()} onsubmit={() => onclose(readLimit(limit, text))}>
  <Field label="New limit for each job" {id} help="This changes the held jobs, and not your submit file.">
    <TextInput {id} value={text} onvalue={write} onfocus={({ currentTarget }) => currentTarget.select()} />
  </Field>
  {#snippet actions()}
    <Button type="submit" look="primary">Raise and release</Button>
    <Button onclick={() => onclose()}>Cancel</Button>
  {/snippet}
</Dialog>
