<script lang="ts">
  import { untrack } from 'svelte';
  import type { Limit } from '../../../core/api/holds.ts';
  import { amountInWords, limitNames, readAmount } from '../../../core/holds/amounts.ts';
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
  const typed = $derived(readAmount(limit, text));
  const amount = $derived(typed && typed > from ? typed : undefined);
  const help = $derived.by(() => {
    if (amount) return 'This changes the held jobs, and not your submit file.';
    if (typed) return `Give more than ${amountInWords(limit, from)}, which was too little.`;
    return `Give a number and its unit, such as ${limit === 'time' ? '90 min or 2 h' : '6 GB or 512 MB'}.`;
  });
</script>

<Dialog title="Raise {limitNames[limit]}" oncancel={() => onclose()} onsubmit={() => amount && onclose(amount)}>
  <Field label="New limit for each job" {id} {help}>
    <TextInput
      {id}
      value={text}
      onvalue={(next) => (text = next)}
      onfocus={({ currentTarget }) => currentTarget.select()}
      aria-invalid={!amount}
    />
  </Field>
  {#snippet actions()}
    <Button type="submit" look="primary" disabled={!amount}>Raise and release</Button>
    <Button onclick={() => onclose()}>Cancel</Button>
  {/snippet}
</Dialog>
