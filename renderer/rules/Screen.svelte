<script lang="ts">
  import { untrack } from 'svelte';
  import { OLD_SYNTAX_ENDS } from '../../core/pool/transforms/old-syntax.ts';
  import { checkRules } from '../../core/admin/checks/run.ts';
  import { compareVersion } from '../../core/submit/world.ts';
  import { useRules } from '../documents/rules.svelte.ts';
  import TextPane from '../documents/TextPane.svelte';
  import Workbench from '../documents/Workbench.svelte';
  import { analyst } from '../state/analyst.svelte.ts';
  import { connection } from '../state/connection.svelte.ts';
  import Select from '../ui/Select.svelte';
  import { componentOf, sectionOf, sections } from './sections.ts';
  import Toolbar from './Toolbar.svelte';

  const siteRules = useRules();
  const diagnostics = $derived(checkRules(siteRules.text, siteRules.version));
  const versions = $derived([
    { value: '', label: `${analyst.submitter.version}${connection.snapshot ? ', as on the pool' : ''}` },
    ...(compareVersion(analyst.submitter, OLD_SYNTAX_ENDS) < 0 || siteRules.chosenVersion
      ? [{ value: `${OLD_SYNTAX_ENDS}.0`, label: `${OLD_SYNTAX_ENDS} or later` }]
      : []),
  ]);

  function sectionAt(offset: number): string | undefined {
    const statement = siteRules.doc.statements.find(({ range }) => range.from <= offset && offset <= range.to);
    return statement?.kind === 'command' ? sectionOf(statement.name)?.name : undefined;
  }

  // The forms follow the caret, except that Try stays open to show what each edit does.
  $effect(() => {
    const { caret } = siteRules.model;
    const atCaret = caret === undefined ? undefined : sectionAt(caret);
    if (atCaret && untrack(() => siteRules.page !== 'try')) siteRules.page = atCaret;
  });
  $effect(() => {
    void siteRules.page;
    return () => (siteRules.lit = []);
  });
</script>

<Workbench
  label="Sections"
  pages={sections}
  listWidth={216}
  {diagnostics}
  pageOf={({ range }) => sectionAt(range.from)}
>
  {#snippet toolbar()}<Toolbar />{/snippet}
  {#snippet form(section)}
    {const Fields = $derived(componentOf(section))}
    <Fields />
  {/snippet}
  {#snippet text()}
    <TextPane label="The configuration" {diagnostics} lit={siteRules.lit}>
      <label class="row small muted">
        Check for HTCondor
        <Select
          value={siteRules.chosenVersion ?? ''}
          options={versions}
          onvalue={(version) => (siteRules.chosenVersion = version || undefined)}
        />
      </label>
    </TextPane>
  {/snippet}
</Workbench>

<style>
  label {
    padding: 6px 10px;
    border-top: 1px solid var(--line);
  }
</style>
