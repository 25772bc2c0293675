<script lang="ts">
  import { listLimit, removeLimit, setTrigger, setReason, type SiteLimit } from '../../../core/admin/limits.ts';
  import type { Settings } from '../../../core/pool/settings.ts';
  import ExpressionInput from '../../builder/fields/ExpressionInput.svelte';
  import { useRules } from '../../documents/rules.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Messages from '../../ui/Messages.svelte';
  import Notice from '../../ui/Notice.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import RuleCard from '../RuleCard.svelte';
  import ConditionSentence from './ConditionSentence.svelte';

  let { settings, limit }: { settings: Settings; limit: SiteLimit } = $props();
  const siteRules = useRules();
  let isNarrowing = $state(false);

  const { action, name, setting, condition, reason } = $derived(limit);
  const ranges = $derived(['', '_REASON', '_SUBCODE'].flatMap((end) => settings.get(setting + end)?.range ?? []));
</script>

<RuleCard label="{action} rule {name}" {ranges} removal={() => removeLimit(settings, limit)}>
  {#snippet children(write)}
    {#if condition.kind === 'expression'}
      <div class="row">
        <strong class="name">If</strong>
        <ExpressionInput
          label="Condition"
          placeholder="Such as JobStatus == 1 && RequestCpus > 16"
          value={condition.text === 'false' ? '' : condition.text}
          onvalue={(text) => siteRules.edit(setTrigger(settings, limit, { kind: 'expression', text }))}
        />
      </div>
    {:else}
      <Messages>
        <ConditionSentence {condition} onchange={(next) => siteRules.edit(setTrigger(settings, limit, next))} />
      </Messages>
      {#if condition.only || isNarrowing}
        <div class="row" {@attach (row) => (isNarrowing ? row.querySelector('textarea')?.focus() : undefined)}>
          <span class="name">Only if</span>
          <ExpressionInput
            label="Only if"
            placeholder="Such as LongJob =!= true"
            value={condition.only}
            onvalue={(only) => siteRules.edit(setTrigger(settings, limit, { ...condition, only }))}
          />
        </div>
      {/if}
    {/if}
    <div class="row">
      <span class="name">Reason</span>
      {#if reason.isExpression}
        <ExpressionInput
          label="Reason"
          value={reason.text}
          onvalue={(text) => siteRules.edit(setReason(settings, limit, { text, isExpression: true }))}
        />
      {:else}
        <TextInput
          aria-label="Reason"
          placeholder="What the job's owner is told"
          value={reason.text}
          onvalue={(text) => siteRules.edit(setReason(settings, limit, { text, isExpression: false }))}
        />
      {/if}
    </div>
    {#if condition.kind !== 'expression' && !condition.only && !isNarrowing}
      <div><Button look="link" small onclick={() => (isNarrowing = true)}>Only for some jobs</Button></div>
    {/if}
    {#if !limit.isListed}
      <Notice tone="warning">
        HTCondor ignores this rule, as {name} is not in its names list.
        {#snippet actions()}
          <Button small onclick={() => write(() => listLimit(settings, limit))}>Add it to the list</Button>
        {/snippet}
      </Notice>
    {/if}
  {/snippet}
</RuleCard>

<style>
  .name {
    flex: none;
    width: 52px;
  }
</style>
