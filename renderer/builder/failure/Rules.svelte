<script lang="ts">
  import { readRules, ruleCommands, unreadCommands, writeRules } from '../../../core/builders/policy/index.ts';
  import { draft } from '../../state/draft.svelte.ts';
  import CommandField from '../CommandField.svelte';
  import RawRow from '../fields/RawRow.svelte';
  import Reading from '../fields/Reading.svelte';
  import RuleList from './RuleList.svelte';

  /** A row that becomes readable as it is typed in stays until it is left. */
  let kept: string[] | undefined = $state.raw();
  const unread = $derived(kept ?? unreadCommands(draft.doc));
  const commands = $derived([...new Set([...ruleCommands, ...unread])]);
</script>

<CommandField
  label="Rules"
  {commands}
  help="A job has failed if it crashes, or ends with an exit code other than {draft.value('success_exit_code') || 0}."
>
  <Reading commands={ruleCommands} value={readRules(draft.doc)} write={(rules) => writeRules(draft.doc, rules)}>
    {#snippet children(rules, onrules)}<RuleList {rules} {onrules} />{/snippet}
  </Reading>
  {#if unread.length > 0}
    <p class="small muted">These lines say more than the rules can, so they stay as written.</p>
    {#each unread as command (command)}
      <RawRow {command} onfocus={() => (kept = unread)} onblur={() => queueMicrotask(() => (kept = undefined))} />
    {/each}
  {/if}
</CommandField>
