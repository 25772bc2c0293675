<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Icon } from './icon.ts';

  let { icon: Glyph, title, children }: { icon: Icon; title: string; children: Snippet } = $props();
</script>

<div class="empty stack">
  <span class="glyph"><Glyph size={28} /></span>
  <h2>{title}</h2>
  {@render children()}
</div>

<style>
  .empty {
    align-items: center;
    gap: 12px;
    max-width: 420px;
    margin: auto;
    padding: 32px;
    text-align: center;
  }
  .glyph {
    display: flex;
    padding: 16px;
    border-radius: 50%;
    background: var(--accent-soft);
    color: var(--accent);
  }
  h2 {
    font-size: 16px;
  }
</style>
