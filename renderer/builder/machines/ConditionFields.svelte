<!-- @component Attribute, operator and value. A new condition reaches the file once it has all three. -->
<script lang="ts">
  import { attributeProblem, type Condition } from '../../../core/forms/machines/requirements.ts';
  import { readConditionValue, typedValue } from '../../../core/forms/condition-value.ts';
  import { operatorWords, type Operator } from '../../../core/classad/comparison.ts';
  import { setCondition } from '../../../core/forms/machines/requirements-edit.ts';
  import { columnMacros, holdsWords } from '../../../core/forms/runs.ts';
  import type { CommonValue } from '../../../core/analysis/pool-queries.ts';
  import { refuseText } from '../../../core/amounts.ts';
  import { plural } from '../../../core/words.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { analyst } from '../../state/analyst.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Combobox, { type Suggestion } from '../../ui/Combobox.svelte';
  import { RowEntry } from '../../ui/row-entry.svelte.ts';
  import Select from '../../ui/Select.svelte';

  let { index, condition, oncommit }: { index: number; condition?: Condition; oncommit: () => void } = $props();

  const draft = useJob();
  const ATTRIBUTES_SHOWN = 200;
  const operators = Object.entries(operatorWords).map(([value, label]) => ({ value: value as Operator, label }));

  const entry = new RowEntry<Omit<Condition, 'value'> & Partial<Condition>>(
    () => ({ prefix: 'TARGET.', attribute: '', operator: '==', ...condition }),
    ({ value, ...rest }) => {
      if (!rest.attribute || value === undefined) return false;
      draft.edit(setCondition(draft.doc, index, { ...rest, value }, analyst.submitter));
      oncommit();
      return true;
    },
  );
  const shown = $derived(entry.shown);

  const valuesOf = async (attribute: string, text = ''): Promise<CommonValue[]> =>
    (analyst.pool && (await attempt(() => analyst.query('commonValues', { attribute, text })))) ?? [];

  // Fetched ahead, so that a typed value is written at once and as the right type.
  const shownAttribute = $derived(shown.attribute);
  let commonest: CommonValue['value'] | undefined;
  $effect(() => {
    const attribute = shownAttribute;
    commonest = undefined;
    void valuesOf(attribute).then((values) => attribute === shownAttribute && (commonest = values[0]?.value));
  });

  function chooseAttribute(attribute: string): void {
    const problem = attributeProblem(attribute);
    if (problem) refuseText(problem);
    entry.choose({ attribute });
  }

  function attributesLike(typed: string): Suggestion[] {
    const wanted = typed.trim().toLowerCase();
    const place = (name: string): number => name.toLowerCase().indexOf(wanted);
    const found = (analyst.pool?.attributes ?? []).filter((name) => place(name) >= 0);
    return found
      .sort((a, b) => Math.sign(place(a)) - Math.sign(place(b)))
      .slice(0, ATTRIBUTES_SHOWN)
      .map((text) => ({ text }));
  }

  const columns = $derived(columnMacros(draft.doc));

  function valueOf(typed: string): Condition['value'] {
    const [, quote, macro] = /^("?)(.*)\1$/.exec(typed.trim()) ?? [];
    const { attribute, value } = shown;
    // The field shows "2024" without its quotes, so 2025 in its place is text too.
    const usual = commonest ?? (typeof value === 'string' && typedValue(value, false) !== value ? value : undefined);
    const isText = typeof usual === 'string';
    if (!columns.some((column) => column.macro === macro)) return readConditionValue(typed, attribute, usual);
    return {
      macro: macro!,
      isText: isText || Boolean(quote) || (commonest === undefined && holdsWords(draft.doc, macro!)),
    };
  }

  async function valuesLike(typed: string): Promise<(Suggestion & Partial<CommonValue>)[]> {
    const values = await valuesOf(shown.attribute, typed.trim());
    return [
      ...columns
        .filter(({ macro }) => macro.toLowerCase().includes(typed.trim().toLowerCase()))
        .map(({ macro, label }) => ({ text: macro, label, detail: macro })),
      ...values.map((each) => ({ ...each, text: String(each.value), detail: plural(each.machines, 'machine') })),
    ];
  }
</script>

<div class="fields" role="presentation" onkeydown={entry.onkeydown}>
  <Combobox
    aria-label="Attribute of condition {index + 1}"
    placeholder="Attribute"
    value={shown.attribute}
    suggest={attributesLike}
    onpick={({ text }) => chooseAttribute(text)}
    ontext={(text) => chooseAttribute(text.trim())}
    problem={shown.value !== undefined && !shown.attribute ? 'Pick the attribute that this value is for.' : undefined}
  />
  <Select
    aria-label="Comparison of condition {index + 1}"
    value={shown.operator}
    options={operators}
    onvalue={(operator) => entry.choose({ operator })}
  />
  <Combobox
    aria-label="Value of condition {index + 1}"
    placeholder="Value"
    value={typeof shown.value === 'object' ? shown.value.macro : String(shown.value ?? '')}
    problem={entry.problem}
    suggest={valuesLike}
    onpick={({ value, text }) => entry.type({ value: value ?? valueOf(text) })}
    ontext={(text) => entry.type({ value: valueOf(text) })}
  />
</div>

<style>
  .fields {
    display: grid;
    grid-template-columns: 5fr auto 3fr;
    gap: 6px;
  }
</style>
