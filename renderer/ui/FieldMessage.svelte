<!-- @component Why a field is marked. -->
<script lang="ts">
  import Notice from './Notice.svelte';
  import type { Typing } from './typing.svelte.ts';

  let { field }: { field: Typing } = $props();
</script>

{#if field.problem}
  <div id={field.messageId} role="alert"><Notice tone="error">{field.problem}</Notice></div>
{/if}

<style>
  div {
    flex: 0 1 auto;
    grid-column: 1 / -1;
    white-space: normal;
  }
</style>
