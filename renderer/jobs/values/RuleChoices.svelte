<!-- @component Which of a file's numbers a value is: the row or the column, and the first, last, least or greatest. -->
<script lang="ts">
  import { picks, pickWords, type ValueRule } from '../../../core/study/values/value.ts';
  import type { Way } from '../../../core/study/values/write-search.ts';
  import { capitalized, plural } from '../../../core/words.ts';
  import Choice from '../../ui/Choice.svelte';
  import Field from '../../ui/Field.svelte';

  interface Props {
    rule: ValueRule;
    ways: Way[];
    /** Some case has a number such as 1,234. */
    asksForMark: boolean;
    onway: (way: Way) => void;
    onchange: (change: Partial<ValueRule>) => void;
  }

  let { rule, ways, asksForMark, onway, onchange }: Props = $props();

  const parts = ['pattern', 'after', 'under'] as const;
  const way = $derived(
    ways.findIndex(({ search }) => parts.every((part) => (search[part] ?? '') === (rule[part] ?? ''))),
  );
</script>

{#if ways.length > 1}
  <Field label="Take it from">
    <Choice
      label="Take it from"
      options={ways.map(({ words, matches }, at) => ({
        value: String(at),
        label: words,
        hint: matches < 1000 ? `${plural(matches, 'line')} here` : 'Many lines here',
      }))}
      value={String(way)}
      onvalue={(at) => onway(ways[Number(at)]!)}
    />
  </Field>
{/if}
<Field label="Where there are several">
  <Choice
    label="Where there are several"
    segmented
    options={picks.map((value) => ({ value, label: capitalized(pickWords[value]) }))}
    value={rule.pick}
    onvalue={(chosen) => onchange({ pick: chosen })}
  />
</Field>
{#if asksForMark}
  <Field label="In this file, 1,234 has">
    <Choice
      label="In this file, 1,234 has"
      options={[
        { value: 'comma', label: 'A decimal comma' },
        { value: 'point', label: 'A comma between thousands' },
      ]}
      value={rule.decimal}
      onvalue={(decimal) => onchange({ decimal })}
    />
  </Field>
{/if}
