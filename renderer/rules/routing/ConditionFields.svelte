<script lang="ts">
  import {
    comparisonsFor,
    comparisonWords,
    conditionText,
    needsValue,
    type Condition,
  } from '../../../core/site/routing/conditions.ts';
  import { attributeNamed, subjectOf } from '../../../core/site/routing/fields.ts';
  import type { Edit } from '../../../core/text.ts';
  import { tryEdit } from '../../builder/machines/try-edit.ts';
  import { siteRules } from '../../state/site-rules.svelte.ts';
  import Notice from '../../ui/Notice.svelte';
  import Select from '../../ui/Select.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import AttributePicker from './AttributePicker.svelte';

  let { number, condition, edits }: { number: number; condition?: Condition; edits: (clause: string) => Edit[] } =
    $props();

  const blank: Condition = { attribute: 'RequestCpus', comparison: '<', value: '' };
  let unwritten: Partial<Condition> = $state.raw({});
  let problem: string | undefined = $state();
  const shown = $derived({ ...blank, ...condition, ...unwritten });
  const options = $derived(comparisonsFor(shown.attribute).map((value) => ({ value, label: comparisonWords[value] })));

  function change(part: Partial<Condition>): void {
    unwritten = { ...unwritten, ...part };
    if (needsValue(shown.comparison) && !shown.value.trim()) return;
    problem = tryEdit(() => edits(conditionText(shown)), siteRules);
    if (!problem) unwritten = {};
  }

  function pick(typed: string): void {
    problem = undefined;
    const attribute = attributeNamed(typed);
    const keeps =
      (condition || subjectOf(attribute)?.kind === 'number') && comparisonsFor(attribute).includes(shown.comparison);
    change({ attribute, comparison: keeps ? shown.comparison : '==' });
  }
</script>

<div class="fields">
  <AttributePicker label="Attribute of condition {number}" attribute={shown.attribute} onvalue={pick} />
  <Select
    aria-label="Comparison of condition {number}"
    value={shown.comparison}
    {options}
    onvalue={(comparison) => change({ comparison })}
  />
  {#if needsValue(shown.comparison)}
    <TextInput
      aria-label="Value of condition {number}"
      placeholder={subjectOf(shown.attribute)?.perGb ? 'GB' : 'Value'}
      value={shown.value}
      onvalue={(value) => change({ value })}
    />
  {/if}
</div>
{#if problem}<div role="alert"><Notice tone="error">{problem}</Notice></div>{/if}

<style>
  .fields {
    display: grid;
    grid-template-columns: 5fr auto 4fr;
    gap: 6px;
  }
</style>
