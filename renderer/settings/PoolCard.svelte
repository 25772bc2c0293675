<!-- @component A pool that the user can switch to. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Button from '../ui/Button.svelte';
  import type { Icon } from '../ui/icon.ts';

  interface Props {
    icon: Icon;
    name: string;
    description: string;
    inUse: boolean;
    onuse: () => void;
    status?: Snippet;
    actions?: Snippet;
    children?: Snippet;
  }

  let { icon: Glyph, name, description, inUse, onuse, status, actions, children }: Props = $props();
</script>

<li class="card stack" aria-label={name} aria-current={inUse}>
  <div class="row wrap head">
    <span class="glyph"><Glyph size={20} /></span>
    <div class="about stack">
      <div class="row">
        <h2 class="truncate">{name}</h2>
        {#if inUse}<span class="badge small">In use</span>{/if}
      </div>
      <p class="small muted truncate" title={description}>{description}</p>
      {@render status?.()}
    </div>
    <div class="row">
      {#if !inUse}<Button onclick={onuse}>Use</Button>{/if}
      {@render actions?.()}
    </div>
  </div>
  {@render children?.()}
</li>

<style>
  li {
    --gap: 12px;
    padding: 14px 16px;
  }
  [aria-current='true'] {
    border-color: var(--accent);
    outline: 1px solid transparent;
  }
  .head {
    gap: 8px 14px;
  }
  .about {
    --gap: 3px;
    flex: 1 1 220px;
  }
  .glyph {
    display: grid;
    place-items: center;
    width: 40px;
    height: 40px;
    border-radius: var(--radius-large);
    background: var(--hover);
    color: var(--muted);
  }
  [aria-current='true'] .glyph,
  .badge {
    background: var(--accent-soft);
    color: var(--accent);
  }
  .badge {
    flex: none;
    padding: 1px 8px;
    border-radius: 9px;
    font-weight: 600;
  }
</style>
