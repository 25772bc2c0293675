<script lang="ts">
  import {
    jobTestOf,
    jobTestText,
    needsValue,
    relationsFor,
    relationWords,
    subjectOf,
    type JobTest,
  } from '../../../core/admin/routing/conditions.ts';
  import type { Edit } from '../../../core/text.ts';
  import { refuseText } from '../../../core/amounts.ts';
  import { useRules } from '../../documents/rules.svelte.ts';
  import { RowEntry } from '../../ui/row-entry.svelte.ts';
  import Select from '../../ui/Select.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import AttributePicker from './AttributePicker.svelte';

  const siteRules = useRules();
  let { number, condition, edits }: { number: number; condition?: JobTest; edits: (clause: string) => Edit[] } =
    $props();

  const blank: JobTest = { attribute: 'RequestCpus', comparison: '<', value: '' };
  const entry = new RowEntry(
    () => condition ?? blank,
    (row) => {
      if (!condition && needsValue(row.comparison) && !row.value.trim()) return false;
      const clause = jobTestText(row);
      if (!jobTestOf(clause)) refuseText('Type a value, or remove this row.');
      siteRules.edit(edits(clause));
      return true;
    },
  );
  const shown = $derived(entry.shown);
  const options = $derived(relationsFor(shown.attribute).map((value) => ({ value, label: relationWords[value] })));

  function pick(attribute: string): void {
    const keeps =
      (condition || subjectOf(attribute)?.kind === 'number') && relationsFor(attribute).includes(shown.comparison);
    entry.choose({ attribute, comparison: keeps ? shown.comparison : '==' });
  }
</script>

<div class="fields" role="presentation" onkeydown={entry.onkeydown}>
  <AttributePicker label="Attribute of condition {number}" attribute={shown.attribute} onvalue={pick} />
  <Select
    aria-label="Comparison of condition {number}"
    value={shown.comparison}
    {options}
    onvalue={(comparison) => entry.choose({ comparison })}
  />
  {#if needsValue(shown.comparison)}
    <TextInput
      aria-label="Value of condition {number}"
      placeholder={subjectOf(shown.attribute)?.perGb ? 'GB' : 'Value'}
      value={shown.value}
      problem={entry.problem}
      onvalue={(value) => entry.type({ value })}
    />
  {/if}
</div>

<style>
  .fields {
    display: grid;
    grid-template-columns: 5fr auto 4fr;
    gap: 6px;
  }
</style>
