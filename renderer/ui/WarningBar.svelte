<!-- @component A warning across the top of the window, for trouble that needs no dialog. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Notice from './Notice.svelte';

  let { children, actions }: { children: Snippet; actions: Snippet } = $props();
</script>

<div role="alert">
  <Notice tone="warning" {children} {actions} />
</div>

<style>
  div {
    padding: 8px;
    border-bottom: 1px solid var(--line);
  }
</style>
