<script lang="ts">
  import { untrack } from 'svelte';
  import { siteRules } from '../state/site-rules.svelte.ts';
  import FormPage from '../ui/FormPage.svelte';
  import PageList from '../ui/PageList.svelte';
  import SplitPanes from '../ui/SplitPanes.svelte';
  import RulesPane from './RulesPane.svelte';
  import { componentOf, sectionOf, sections, type Section } from './sections.ts';
  import Toolbar from './Toolbar.svelte';

  const section = $derived(sections.find(({ name }) => name === siteRules.section)!);
  const Fields = $derived(componentOf(section));

  function sectionAt(offset: number): Section | undefined {
    const statement = siteRules.doc.statements.find(({ range }) => range.from <= offset && offset <= range.to);
    return statement?.kind === 'command' ? sectionOf(statement.name) : undefined;
  }

  const has = (page: Section, wanted: string): boolean =>
    siteRules.diagnostics.some(({ range, severity }) => severity === wanted && sectionAt(range.from) === page);

  // The forms follow the caret, except that Try stays open to show what each edit does.
  $effect(() => {
    const { caret } = siteRules.model;
    const atCaret = caret === undefined ? undefined : sectionAt(caret);
    if (atCaret && untrack(() => section.settings)) siteRules.section = atCaret.name;
  });
  $effect(() => {
    void section;
    return () => (siteRules.lit = []);
  });
</script>

<div class="rules">
  <Toolbar />
  <SplitPanes name="rules" side={siteRules.model.side}>
    {#snippet forms()}
      <div class="forms">
        <PageList label="Sections" pages={sections} bind:current={siteRules.section} {has} width={216} />
        <section aria-label={section.label} data-pane>
          {#key `${siteRules.generation} ${section.name}`}
            <FormPage question={section.question}><Fields /></FormPage>
          {/key}
        </section>
      </div>
    {/snippet}
    {#snippet text()}<RulesPane />{/snippet}
  </SplitPanes>
</div>

<style>
  .rules {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
  }
  .forms {
    display: grid;
    grid-template: minmax(0, 1fr) / auto minmax(0, 1fr);
  }
</style>
