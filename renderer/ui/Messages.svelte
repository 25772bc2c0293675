<!-- @component Some fields, and under them the messages of those that are marked. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { FieldScope } from './field-scope.svelte.ts';
  import FieldMessage from './FieldMessage.svelte';

  let { children }: { children: Snippet } = $props();
  const scope = new FieldScope({ showsMessages: true });
  const marked = $derived(scope.marked.filter(({ messageScope }) => messageScope === scope));
</script>

{@render children()}
{#each marked as field (field)}<FieldMessage {field} />{/each}
