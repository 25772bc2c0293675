<script lang="ts" generics="Value extends string">
  import { tick } from 'svelte';
  import type { HTMLSelectAttributes } from 'svelte/elements';

  interface Props extends Omit<HTMLSelectAttributes, 'value' | 'onchange'> {
    value: Value;
    options: readonly { value: Value; label: string }[];
    onvalue: (value: Value) => void;
  }

  let { value, options, onvalue, ...rest }: Props = $props();
  let element: HTMLSelectElement | null;

  async function choose(chosen: Value): Promise<void> {
    onvalue(chosen);
    await tick();
    // A choice that was refused must not stay on show.
    if (element) element.value = value;
  }
</script>

<select bind:this={element} class="control" bind:value={() => value, choose} {...rest}>
  {#each options as option (option.value)}
    <option value={option.value}>{option.label}</option>
  {/each}
</select>

<style>
  select {
    width: auto;
    max-width: 100%;
    padding-inline: 6px;
  }
</style>
