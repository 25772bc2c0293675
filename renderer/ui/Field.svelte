<!-- @component A label, controls and help. With `id` the label names that one control; without, the whole group. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Messages from './Messages.svelte';

  interface Props {
    label: string;
    id?: string;
    help?: string;
    /** Sits at the right of the label. */
    aside?: Snippet;
    /** Too narrow for a message, which goes to the `Messages` around it. */
    isNarrow?: boolean;
    children: Snippet;
  }

  let { label, id, help, aside, isNarrow = false, children }: Props = $props();
  const labelId = $props.id();
</script>

<div class="field" role={id ? undefined : 'group'} aria-labelledby={id ? undefined : labelId}>
  <div class="row">
    {#if id}
      <label class="name grow" for={id}>{label}</label>
    {:else}
      <span class="name grow" id={labelId}>{label}</span>
    {/if}
    {@render aside?.()}
  </div>
  {#if isNarrow}{@render children()}{:else}<Messages>{@render children()}</Messages>{/if}
  {#if help}<p class="small muted">{help}</p>{/if}
</div>

<style>
  .field {
    display: flex;
    flex-direction: column;
    gap: 6px;
    min-width: 0;
  }
  .name {
    font-weight: 600;
  }
</style>
