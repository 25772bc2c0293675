<!-- @component A live text, with what is wrong with it underneath. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import { worstFirst, type Diagnostic } from '../../core/diagnostic.ts';
  import type { SubmitDocument } from '../../core/submit/document.ts';
  import type { Range } from '../../core/text.ts';
  import ProblemNotice from './ProblemNotice.svelte';
  import type { TextModel } from './text-model.svelte.ts';

  interface Props {
    label: string;
    model: TextModel;
    doc: SubmitDocument;
    diagnostics: readonly Diagnostic[];
    /** Whether the diagnostics are of the text as it stands. */
    isCurrent: boolean;
    /** The text of the field in focus. */
    lit: readonly Range[];
    above?: Snippet;
    below?: Snippet;
  }

  let { label, model, doc, diagnostics, isCurrent, lit, above, below }: Props = $props();

  const PROBLEMS_SHOWN = 50;
  const problems = $derived(worstFirst(diagnostics).slice(0, PROBLEMS_SHOWN));

  $effect(() => {
    const shown = problems;
    if (isCurrent) untrack(() => model.underline(shown));
  });
  $effect(() => {
    const ranges = model.caret === undefined ? lit : [];
    untrack(() => model.light(ranges.filter(({ to }) => to <= model.text.length)));
  });
</script>

<section aria-label={label} data-pane>
  {@render above?.()}
  <div class="editor" {@attach (element) => element.append(model.view.dom)}></div>
  {#if problems.length}
    <ul class="problems plain-list stack" aria-label="Problems">
      {#each problems as diagnostic, index (index)}
        <li><ProblemNotice {diagnostic} {model} {doc} {isCurrent} withLine /></li>
      {/each}
    </ul>
  {/if}
  {@render below?.()}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    background: var(--card);
  }
  .editor {
    flex: 1;
    min-height: 35%;
  }
  .problems {
    gap: 4px;
    max-height: 38%;
    padding: 8px;
    overflow: auto;
    border-top: 1px solid var(--line);
  }
</style>
