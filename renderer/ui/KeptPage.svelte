<!-- @component A page that is there while it is shown, and stays, hidden, for as long as a field on it is marked. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { FieldScope } from './field-scope.svelte.ts';

  interface Props {
    name: string;
    isShown: boolean;
    onshow: () => void;
    children: Snippet;
  }

  let { name, isShown, onshow, children }: Props = $props();
  const scope = new FieldScope({
    page: {
      get name() {
        return name;
      },
      show: () => onshow(),
    },
  });

  // A shortcut can hide the page without leaving its field.
  $effect(() => {
    if (!isShown) for (const { element } of scope.fields) element?.blur();
  });
</script>

{#if isShown || scope.fields.length}
  <div hidden={!isShown} style:display="contents">{@render children()}</div>
{/if}
