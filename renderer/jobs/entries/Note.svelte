<!-- @component The user's note, as far as two lines hold it. Pressing it opens the whole for editing. -->
<script lang="ts">
  import type { Study } from '../../../core/study/study.ts';
  import type { Submission } from '../../../core/study/submission.ts';
  import { labelling } from './actions.svelte.ts';

  let { listed }: { listed: Study | Submission } = $props();
</script>

{#if listed.note}
  <button type="button" class="flat fixed" title="Edit the note" onclick={() => labelling.open(listed, 'note')}>
    <span>{listed.note}</span>
  </button>
{/if}

<style>
  button {
    align-self: start;
    max-width: 100%;
    margin: -6px -4px -2px;
    padding: 2px 4px;
  }
  span {
    display: -webkit-box;
    overflow: hidden;
    overflow-wrap: anywhere;
    white-space: pre-line;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
</style>
