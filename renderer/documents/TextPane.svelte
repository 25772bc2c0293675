<!-- @component A live text, with what is wrong with it underneath. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import { isCodePage } from '../../core/code-pages.ts';
  import { worstFirst, type Diagnostic } from '../../core/diagnostic.ts';
  import type { Range } from '../../core/text.ts';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import { useDocument } from './document.svelte.ts';
  import EncodingButton from './EncodingButton.svelte';
  import ProblemNotice from './ProblemNotice.svelte';
  import { tabs } from './tabs.svelte.ts';

  interface Props {
    label: string;
    caption?: string;
    diagnostics: readonly Diagnostic[];
    /** The text of the field in focus. */
    lit: readonly Range[];
    children: Snippet;
  }

  let { label, caption, diagnostics, lit, children }: Props = $props();

  const draft = useDocument();
  const { model } = draft;
  const PROBLEMS_SHOWN = 50;
  const problems = $derived(worstFirst(diagnostics).slice(0, PROBLEMS_SHOWN));

  $effect(() => {
    const shown = problems;
    if (draft.isChecked) untrack(() => model.underline(shown));
  });
  $effect(() => {
    const ranges = model.caret === undefined ? lit : [];
    untrack(() => model.light(ranges.filter(({ to }) => to <= model.text.length)));
  });
</script>

<section aria-label={label} data-pane>
  {#if caption || isCodePage(draft.origin.encoding)}
    <div class="caption row small muted">
      <p class="grow truncate">
        {#if caption}<b>{caption}</b> You can edit it here too{/if}
      </p>
      <!-- Reading it again would drop what is not saved. -->
      {#if draft.path}
        <EncodingButton
          path={draft.path}
          encoding={draft.origin.encoding}
          disabled={draft.isUnsaved}
          onfile={(file) => tabs.add(draft.kind, file, draft)}
        />
      {/if}
    </div>
  {/if}
  {#if draft.changedOnDisk}
    <div class="changed" role="alert">
      <Notice tone="warning">
        {draft.name} was changed by another program.
        {#snippet actions()}
          <Button small onclick={() => draft.settleChangeOnDisk('reload')}>Reload</Button>
          <Button small onclick={() => draft.settleChangeOnDisk('keep')}>Keep mine</Button>
        {/snippet}
      </Notice>
    </div>
  {/if}
  <div class="editor" {@attach model.showIn}></div>
  {#if problems.length}
    <ul class="problems plain-list stack" aria-label="Problems">
      {#each problems as diagnostic, index (index)}
        <li><ProblemNotice {diagnostic} withLine /></li>
      {/each}
    </ul>
  {/if}
  {@render children()}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    background: var(--card);
  }
  .caption {
    flex: none;
    padding: 6px 12px;
    border-bottom: 1px solid var(--line);
  }
  @media (max-height: 480px) {
    .caption {
      display: none;
    }
  }
  b {
    margin-right: 6px;
    color: var(--text);
    font-weight: 600;
  }
  .changed {
    padding: 8px 8px 0;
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
