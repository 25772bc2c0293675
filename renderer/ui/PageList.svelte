<!-- @component The pages of a form, down its left side, each marked when it has a problem. -->
<script lang="ts" generics="Page extends { name: string; label: string; icon: Icon }">
  import CircleX from '@lucide/svelte/icons/circle-x';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { Icon } from './icon.ts';

  interface Props {
    label: string;
    pages: readonly Page[];
    current: string;
    has: (page: Page, severity: 'error' | 'warning') => boolean;
    width?: number;
  }
  let { label, pages, current = $bindable(), has, width = 156 }: Props = $props();
</script>

<nav aria-label={label} style:--width="{width}px" data-pane>
  {#each pages as page (page.name)}
    <button
      class="row"
      title={page.label}
      aria-current={current === page.name ? 'step' : undefined}
      onclick={() => (current = page.name)}
    >
      <page.icon size={16} />
      <span class="label grow">{page.label}</span>
      {#if has(page, 'error')}
        <span class="mark text-danger" role="img" aria-label="has an error"><CircleX size={14} /></span>
      {:else if has(page, 'warning')}
        <span class="mark text-warning" role="img" aria-label="has a warning"><TriangleAlert size={14} /></span>
      {/if}
    </button>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    gap: 2px;
    width: var(--width);
    padding: 12px 6px;
    overflow: hidden auto;
  }
  button {
    position: relative;
    flex: none;
    gap: 10px;
    height: 36px;
    padding: 0 8px 0 12px;
    border: 0;
    border-radius: var(--radius);
    background: none;
    text-align: left;
    white-space: nowrap;
  }
  button:hover,
  button[aria-current] {
    background: var(--hover);
  }
  button[aria-current] {
    font-weight: 600;
  }
  button[aria-current]::before {
    position: absolute;
    inset: 10px auto 10px 0;
    border-left: 3px solid var(--accent);
    border-radius: 2px;
    content: '';
  }
  .mark {
    display: flex;
  }
  @media (max-width: 1040px) {
    nav {
      width: 52px;
      padding-block: 4px;
    }
    button {
      height: 32px;
    }
    .label {
      position: absolute;
      width: 1px;
      overflow: hidden;
      opacity: 0;
    }
    .mark {
      position: absolute;
      top: 0;
      right: 0;
    }
  }
</style>
