<!-- @component Why a field is marked. -->
<script lang="ts">
  import Notice from './Notice.svelte';
  import type { Typing } from './typing.svelte.ts';

  let { field }: { field: Typing } = $props();

  /** Much that is typed passes through nonsense, as 90 min does through "90 mi". */
  const PAUSE_MS = 600;
  const CLICK_MS = 50;
  let isDue = $state(false);

  $effect(() => {
    void field.text;
    let timer = setTimeout(appear, field.isTyping ? PAUSE_MS : 0);
    function appear(): void {
      // It would push a button away from under the click that left the field.
      if (document.querySelector(':active')) timer = setTimeout(appear, CLICK_MS);
      else isDue = true;
    }
    return () => clearTimeout(timer);
  });
</script>

{#if isDue}
  <div id={field.messageId} role="alert"><Notice tone="error">{field.problem}</Notice></div>
{/if}

<style>
  div {
    grid-column: 1 / -1;
    white-space: normal;
  }
</style>
