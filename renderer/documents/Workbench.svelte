<!-- @component A document's toolbar, and its pages of forms beside its text. A narrow window shows one side at a time. -->
<script lang="ts" module>
  import * as v from 'valibot';
  import { Kept } from '../state/memory.svelte.ts';
  import type { Icon } from '../ui/icon.ts';

  export interface Page {
    /** Its folder. */
    name: string;
    label: string;
    question: string;
    icon: Icon;
  }

  const shares = { job: new Kept('builderSplit', v.number(), 61), rules: new Kept('rulesSplit', v.number(), 61) };
</script>

<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Diagnostic } from '../../core/diagnostic.ts';
  import { hasMarkedField, rewindWithFields } from '../ui/field-scope.svelte.ts';
  import KeptPage from '../ui/KeptPage.svelte';
  import PageList from '../ui/PageList.svelte';
  import SplitPanes from '../ui/SplitPanes.svelte';
  import { useDocument } from './document.svelte.ts';

  interface Props {
    /** What the pages are called together. */
    label: string;
    pages: readonly Page[];
    listWidth?: number;
    diagnostics: readonly Diagnostic[];
    /** The name of the page that has a field for it. */
    pageOf: (diagnostic: Diagnostic) => string | undefined;
    toolbar: Snippet;
    /** `goTo` shows another page, and puts the focus at its top. */
    form: Snippet<[page: Page, goTo: (page: Page) => void]>;
    text: Snippet;
  }

  let { label, pages, listWidth, diagnostics, pageOf, toolbar, form, text }: Props = $props();

  const draft = useDocument();
  const share = shares[draft.kind];
  const current = $derived(pages.find(({ name }) => name === draft.page) ?? pages[0]!);
  let pane: HTMLElement | undefined = $state();

  rewindWithFields(draft.model.keeper);

  const has = (page: Page, wanted: string): boolean =>
    (wanted === 'error' && hasMarkedField(draft.id, page.name)) ||
    diagnostics.some((diagnostic) => diagnostic.severity === wanted && pageOf(diagnostic) === page.name);

  function goTo({ name }: Page): void {
    draft.showPage(name);
    pane?.focus();
  }
</script>

<div class="workbench">
  <div>{@render toolbar()}</div>
  <SplitPanes side={draft.model.side} bind:share={share.value} {text}>
    {#snippet forms()}
      <div class="forms">
        <PageList
          {label}
          {pages}
          bind:current={() => current.name, (name) => (draft.page = name)}
          {has}
          width={listWidth}
        />
        <section bind:this={pane} tabindex="-1" aria-label={current.label} data-pane>
          {#each pages as page (page.name)}
            <KeptPage name={page.name} isShown={page === current} onshow={() => draft.showPage(page.name)}>
              <div class="scroller">
                <div class="fields stack">
                  <h1>{page.question}</h1>
                  {@render form(page, goTo)}
                </div>
              </div>
            </KeptPage>
          {/each}
        </section>
      </div>
    {/snippet}
  </SplitPanes>
</div>

<style>
  .workbench {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
  }
  .forms {
    display: grid;
    grid-template: minmax(0, 1fr) / auto minmax(0, 1fr);
  }
  section {
    outline: none;
  }
  .scroller {
    position: relative;
    height: 100%;
    overflow: hidden auto;
    scrollbar-gutter: stable;
  }
  .fields {
    gap: 20px;
    max-width: 760px;
    padding: 16px 18px 40px;
  }
  h1 {
    margin-bottom: -4px;
  }
</style>
