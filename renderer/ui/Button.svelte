<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import type { Icon } from './icon.ts';

  interface Props extends HTMLButtonAttributes {
    look?: 'plain' | 'primary' | 'subtle' | 'link';
    icon?: Icon;
    /** The name of a button that shows only its icon. */
    label?: string;
    small?: boolean;
    children?: Snippet;
  }

  let { look = 'plain', icon: Glyph, label, small = false, children, ...rest }: Props = $props();
</script>

<button type="button" class={[look, { small, square: !children }]} aria-label={label} title={label} {...rest}>
  {#if Glyph}<Glyph size={small ? 14 : 16} />{/if}
  {@render children?.()}
</button>

<style>
  button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    min-height: var(--control-height);
    padding: 0 12px;
    border: 1px solid var(--control-line);
    border-radius: var(--radius);
    background-color: var(--control);
    white-space: nowrap;
  }
  button:hover:enabled {
    background-image: linear-gradient(var(--hover), var(--hover));
  }
  button:disabled {
    opacity: 0.5;
  }
  .small {
    --control-height: 24px;
    padding: 0 8px;
  }
  .square {
    width: var(--control-height);
    padding: 0;
  }
  .primary {
    border-color: transparent;
    background-color: var(--accent);
    color: var(--on-accent);
    font-weight: 600;
  }
  .subtle,
  .link {
    border-color: transparent;
    background-color: transparent;
  }
  .link {
    padding: 0 6px;
    color: var(--accent);
  }
</style>
