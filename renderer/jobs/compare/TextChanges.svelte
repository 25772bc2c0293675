<!-- @component The lines in which two runs' files differ, or why they can't be shown. -->
<script lang="ts">
  import { EditorState } from '@codemirror/state';
  import { onDestroy, untrack } from 'svelte';
  import type { FileDifference } from '../../../core/study/provenance/two-runs.ts';
  import Difference, { differenceFrom } from '../../editor/Difference.svelte';
  import { TextModel } from '../../editor/text-model.svelte.ts';

  let { name, difference }: { name: string; difference: FileDifference } = $props();

  const model = untrack(() => {
    if (!('texts' in difference)) return undefined;
    const [a, b] = difference.texts;
    return new TextModel(`Changes to ${name}`, [differenceFrom(a), EditorState.readOnly.of(true)], b);
  });
  onDestroy(() => model?.destroy());
</script>

{#if 'words' in difference}
  <p class="muted">{difference.words}</p>
{:else}
  <p class="small muted">
    Red lines are A’s, and green ones B’s. {difference.isCut ? 'Only the first that differ are shown.' : ''}
  </p>
  <div><Difference model={model!} /></div>
{/if}

<style>
  /* They would count the lines of the excerpt, not of the file. */
  div :global(.cm-lineNumbers) {
    display: none !important;
  }
</style>
