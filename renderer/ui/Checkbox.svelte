<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { HTMLInputAttributes } from 'svelte/elements';

  interface Props extends Omit<HTMLInputAttributes, 'checked' | 'onchange'> {
    checked: boolean;
    onvalue: (checked: boolean) => void;
    children: Snippet;
  }

  let { checked, onvalue, children, ...rest }: Props = $props();
</script>

<label class="row">
  <input type="checkbox" bind:checked={() => checked, onvalue} {...rest} />
  {@render children()}
</label>

<style>
  label {
    min-height: 28px;
  }
  input {
    flex: none;
    width: 16px;
    height: 16px;
    margin: 0;
  }
</style>
