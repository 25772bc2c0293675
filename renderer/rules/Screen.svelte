<script lang="ts">
  import { untrack } from 'svelte';
  import { rewindTextWithFields } from '../editor/rewind.ts';
  import { siteRules } from '../state/site-rules.svelte.ts';
  import { hasMarkedField } from '../ui/field-scope.svelte.ts';
  import FormPage from '../ui/FormPage.svelte';
  import KeptPage from '../ui/KeptPage.svelte';
  import PageList from '../ui/PageList.svelte';
  import SplitPanes from '../ui/SplitPanes.svelte';
  import RulesPane from './RulesPane.svelte';
  import { componentOf, sectionOf, sections, type Section } from './sections.ts';
  import Toolbar from './Toolbar.svelte';

  const section = $derived(sections.find(({ name }) => name === siteRules.section)!);

  rewindTextWithFields(siteRules.model);

  function sectionAt(offset: number): Section | undefined {
    const statement = siteRules.doc.statements.find(({ range }) => range.from <= offset && offset <= range.to);
    return statement?.kind === 'command' ? sectionOf(statement.name) : undefined;
  }

  const has = (page: Section, wanted: string): boolean =>
    (wanted === 'error' && hasMarkedField('rules', page.name)) ||
    siteRules.diagnostics.some(({ range, severity }) => severity === wanted && sectionAt(range.from) === page);

  function show(name: string): void {
    siteRules.section = name;
    siteRules.model.side = 'forms';
  }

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
          {#key siteRules.generation}
            {#each sections as each (each.name)}
              {const Fields = $derived(componentOf(each))}
              <KeptPage name={each.name} isShown={each === section} onshow={() => show(each.name)}>
                <FormPage question={each.question}><Fields /></FormPage>
              </KeptPage>
            {/each}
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
