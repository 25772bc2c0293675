<script lang="ts" generics="Value extends string">
  import type { HTMLSelectAttributes } from 'svelte/elements';

  interface Props extends Omit<HTMLSelectAttributes, 'value' | 'onchange'> {
    value: Value;
    options: readonly { value: Value; label: string }[];
    onvalue: (value: Value) => void;
  }

  let { value, options, onvalue, ...rest }: Props = $props();
</script>

<select class="control" bind:value={() => value, onvalue} {...rest}>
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
