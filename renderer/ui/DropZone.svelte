<!-- @component Takes the files and folders that are dropped on it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    onfiles: (files: File[]) => void;
    /** Draws a dashed frame with these words in it. */
    invitation?: string;
    children: Snippet;
  }

  let { onfiles, invitation, children }: Props = $props();
  let isOver = $state(false);

  function take(event: DragEvent): boolean {
    if (!event.dataTransfer?.types.includes('Files')) return false;
    event.preventDefault();
    event.stopPropagation();
    return true;
  }
</script>

<div
  role="presentation"
  class={['stack', { framed: invitation, over: isOver }]}
  ondragover={(event) => (isOver = take(event))}
  ondragleave={() => (isOver = false)}
  ondrop={(event) => {
    isOver = false;
    if (take(event)) onfiles([...event.dataTransfer!.files]);
  }}
>
  {@render children()}
  {#if invitation}<p class="small muted">{invitation}</p>{/if}
</div>

<style>
  .framed {
    padding: 10px 12px;
    border: 1px dashed var(--line-strong);
    border-radius: var(--radius-large);
  }
  .over {
    border-radius: var(--radius-large);
    outline: 2px solid var(--accent);
    background: var(--accent-soft);
  }
</style>
