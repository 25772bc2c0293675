<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleX from '@lucide/svelte/icons/circle-x';
  import Info from '@lucide/svelte/icons/info';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { Snippet } from 'svelte';

  interface Props {
    tone?: 'info' | 'good' | 'warning' | 'error';
    children: Snippet;
    actions?: Snippet;
  }

  let { tone = 'info', children, actions }: Props = $props();
  const Glyph = $derived({ info: Info, good: CircleCheck, warning: TriangleAlert, error: CircleX }[tone]);
  const toneName = $derived({ info: 'Note', good: 'Done', warning: 'Warning', error: 'Error' }[tone]);
</script>

<div class="notice {tone}">
  <span class="glyph" role="img" aria-label={toneName}><Glyph size={16} /></span>
  <div class="body row wrap grow">
    <div class="message">{@render children()}</div>
    {#if actions}<div class="actions row wrap">{@render actions()}</div>{/if}
  </div>
</div>

<style>
  .notice {
    display: flex;
    gap: 8px;
    padding: 6px 10px;
    border: 1px solid transparent;
    border-radius: var(--radius);
    background: var(--tint);
    font-size: 13px;
  }
  .glyph {
    display: flex;
    padding-top: 4px;
    color: var(--tone);
  }
  .body {
    row-gap: 4px;
  }
  .message {
    flex: 1 1 220px;
    min-width: 0;
    padding: 2px 0;
    overflow-wrap: anywhere;
  }
  .actions {
    gap: 4px 8px;
  }
  .actions:not(:has(*)) {
    display: none;
  }
  .actions > :global(button) {
    max-width: 100%;
    white-space: normal;
  }
  .info {
    --tone: var(--accent);
    --tint: var(--accent-soft);
  }
  .good {
    --tone: var(--good);
    --tint: var(--good-soft);
  }
  .warning {
    --tone: var(--warning);
    --tint: var(--warning-soft);
  }
  .error {
    --tone: var(--danger);
    --tint: var(--danger-soft);
  }
</style>
