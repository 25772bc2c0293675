<!-- @component The live configuration text, its problems, and the HTCondor that it is checked for. -->
<script lang="ts">
  import { OLD_SYNTAX_ENDS } from '../../core/site/checks/old-syntax.ts';
  import { compareVersion } from '../../core/submit/submitter.ts';
  import TextPane from '../editor/TextPane.svelte';
  import { analysis } from '../state/analysis.svelte.ts';
  import { connection } from '../state/connection.svelte.ts';
  import { siteRules } from '../state/site-rules.svelte.ts';
  import Select from '../ui/Select.svelte';

  const versions = $derived([
    { value: '', label: `${analysis.submitter.version}${connection.snapshot ? ', as on the pool' : ''}` },
    ...(compareVersion(analysis.submitter, OLD_SYNTAX_ENDS) < 0 || siteRules.chosenVersion
      ? [{ value: `${OLD_SYNTAX_ENDS}.0`, label: `${OLD_SYNTAX_ENDS} or later` }]
      : []),
  ]);
</script>

<TextPane
  label="The configuration"
  model={siteRules.model}
  doc={siteRules.doc}
  diagnostics={siteRules.diagnostics}
  isCurrent
  lit={siteRules.lit}
>
  {#snippet below()}
    <label class="row small muted">
      Check for HTCondor
      <Select
        value={siteRules.chosenVersion ?? ''}
        options={versions}
        onvalue={(version) => (siteRules.chosenVersion = version || undefined)}
      />
    </label>
  {/snippet}
</TextPane>

<style>
  label {
    padding: 6px 10px;
    border-top: 1px solid var(--line);
  }
</style>
