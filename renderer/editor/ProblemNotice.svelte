<!-- @component One diagnostic, with its fixes. Advice is quiet, and all but an error can be dismissed. -->
<script lang="ts">
  import { dismiss } from '../../core/checks/dismissal.ts';
  import type { Diagnostic } from '../../core/diagnostic.ts';
  import type { SubmitDocument } from '../../core/submit/document.ts';
  import { fileFixes } from '../state/file-fixes.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import type { TextModel } from './text-model.svelte.ts';

  interface Props {
    diagnostic: Diagnostic;
    model: TextModel;
    doc: SubmitDocument;
    /** Whether the diagnostic's ranges apply to the text as it stands. */
    isCurrent: boolean;
    withLine?: boolean;
  }

  let { diagnostic, model, doc, isCurrent, withLine = false }: Props = $props();
</script>

<div class={diagnostic.severity}>
  <Notice tone={diagnostic.severity}>
    {#if withLine}
      <button class="line" onclick={() => model.select(diagnostic.range)}>Line {diagnostic.line}</button>
    {/if}
    {diagnostic.message}
    {#snippet actions()}
      {#each diagnostic.fixes ?? [] as fix (fix.label)}
        <Button
          small
          look={diagnostic.severity === 'info' ? 'link' : 'plain'}
          onclick={() => isCurrent && model.edit(fix.edits)}
        >
          {fix.label}
        </Button>
      {/each}
      {#if diagnostic.fileFix}
        {const { kind, path } = $derived(diagnostic.fileFix)}
        <Button small onclick={() => attempt(() => fileFixes[kind].run(path))}>{fileFixes[kind].label}</Button>
      {/if}
      {#if diagnostic.severity !== 'error'}
        <Button
          small
          look="subtle"
          title="Hide this kind of message in this file. Undo brings it back."
          onclick={() => isCurrent && model.edit(dismiss(doc, diagnostic.rule))}
        >
          Dismiss
        </Button>
      {/if}
    {/snippet}
  </Notice>
</div>

<style>
  .info :global(.notice) {
    padding-block: 2px;
    background: none;
    color: var(--muted);
  }
  .line {
    padding: 0;
    border: 0;
    background: none;
    font-weight: 600;
    text-decoration: underline dotted;
    text-underline-offset: 3px;
    cursor: pointer;
  }
</style>
