<script lang="ts">
  import {
    readFailureRules,
    ruleCommands,
    unreadCommands,
    writeFailureRules,
  } from '../../../core/forms/failure/failure.ts';
  import { readAvoid } from '../../../core/forms/machines/insist.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { steady } from '../../ui/field-scope.svelte.ts';
  import CommandField from '../fields/CommandField.svelte';
  import RawRow from '../fields/RawRow.svelte';
  import Reach from '../fields/Reach.svelte';
  import Reading from '../fields/Reading.svelte';
  import Avoid from './Avoid.svelte';
  import Email from './Email.svelte';
  import RuleList from './RuleList.svelte';
  import Success from './Success.svelte';
  import WhatHappens from './WhatHappens.svelte';

  const draft = useJob();

  // A line that becomes readable as it is typed in stays a line until it is left.
  const read = steady(() => ({ rules: readFailureRules(draft.doc), unread: unreadCommands(draft.doc) }));
  const { rules, unread } = $derived(read.value);
  const commands = $derived([...new Set([...ruleCommands, ...unread])]);
</script>

<CommandField
  label="Rules"
  {commands}
  help="A job has failed if it crashes, or ends with an exit code other than {draft.value('success_exit_code') || 0}."
>
  <Reading commands={ruleCommands} value={rules} write={(changed) => writeFailureRules(draft.doc, changed)}>
    {#snippet children(shown, onrules)}<RuleList rules={shown} {onrules} />{/snippet}
  </Reading>
  {#if unread.length > 0}
    <p class="small muted">These lines say more than the rules can, so they stay as written.</p>
    {#each unread as command (command)}
      <RawRow {command} />
    {/each}
  {/if}
</CommandField>
<Avoid />
{#if readAvoid(draft.doc)}<Reach commands={['requirements']} />{/if}
<Success />
<WhatHappens />
<Email />
