<!-- @component An editor's text, with what it has in place of an earlier one. -->
<script lang="ts" module>
  import { unifiedMergeView } from '@codemirror/merge';
  import { Text, type Extension } from '@codemirror/state';

  /** With `margin`, only so many unchanged lines show around each change. */
  export function differenceFrom(earlier: string, margin?: number): Extension {
    const collapseUnchanged = margin === undefined ? undefined : { margin };
    // With the usual limit, all that lies between two changes far apart is marked as changed.
    const diffConfig = { timeout: 500 };
    return unifiedMergeView({
      original: Text.of(earlier.split('\n')),
      mergeControls: false,
      collapseUnchanged,
      diffConfig,
    });
  }
</script>

<script lang="ts">
  import type { TextModel } from './text-model.svelte.ts';

  let { model, height }: { model: TextModel; height?: string } = $props();
</script>

<div class="card" style:height {@attach model.showIn}></div>

<style>
  div {
    flex: none;
    padding: 0;
    overflow: hidden;
  }
  div :global(.cm-editor) {
    max-height: 38vh;
  }
  div :global(.cm-editor .cm-changedLine) {
    background: var(--good-soft);
  }
  div :global(.cm-editor .cm-deletedChunk) {
    padding-left: 6px;
    background: var(--danger-soft);
  }
  div :global(.cm-editor .cm-collapsedLines) {
    background: var(--backdrop);
    color: var(--muted);
  }
  div :global(.cm-editor .cm-collapsedLines::before),
  div :global(.cm-editor .cm-collapsedLines::after) {
    content: none;
  }
</style>
