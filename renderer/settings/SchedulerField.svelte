<!-- @component The scheduler that a connection uses, typed or chosen from those that the pool knows. -->
<script lang="ts">
  import type { Scheduler } from '../../core/api/connections.ts';
  import type { Connection } from '../../core/connection.ts';
  import { toOutcome, type Outcome } from '../../core/api/outcome.ts';
  import { perch } from '../state/bridge.ts';
  import Button from '../ui/Button.svelte';
  import Combobox, { type Suggestion } from '../ui/Combobox.svelte';
  import FailureNotice from '../ui/FailureNotice.svelte';
  import Field from '../ui/Field.svelte';

  interface Props {
    value: string;
    onvalue: (name: string) => void;
    /** The rest of the connection, or undefined after pointing out what it lacks. */
    settings: () => Connection | undefined;
  }

  let { value, onvalue, settings }: Props = $props();

  const id = $props.id();
  let element: HTMLInputElement | undefined = $state();
  let listed: Outcome<Scheduler[]> | undefined = $state.raw();
  let isListing = $state(false);
  const help = $derived.by(() => {
    if (value) return 'It must see the same folders as the computer that you submit from.';
    return listed?.ok && !listed.value.length ? 'The pool lists no scheduler.' : undefined;
  });

  async function list(): Promise<void> {
    const connection = settings();
    if (!connection || isListing) return;
    isListing = true;
    listed = await toOutcome(() => perch.listSchedulers(connection));
    isListing = false;
    element?.focus();
    element?.click();
  }

  function suggest(typed: string): Suggestion[] {
    if (!listed?.ok) return [];
    const named = listed.value.map(({ name, machine }) => ({ text: name, detail: `on ${machine}` }));
    if (typed) return named.filter(({ text }) => text.toLowerCase().includes(typed.toLowerCase()));
    return [{ text: '', label: 'The usual one' }, ...named];
  }
</script>

<Field label="Scheduler" {id} {help}>
  <div class="row">
    <Combobox
      {id}
      {value}
      {suggest}
      bind:element
      placeholder="The usual one"
      onpick={({ text }) => onvalue(text)}
      ontext={onvalue}
    />
    <Button aria-disabled={isListing} onclick={list}>{isListing ? 'Asking…' : 'List'}</Button>
  </div>
  {#if listed && !listed.ok}<FailureNotice failure={listed.failure} />{/if}
</Field>
