<!-- @component The parts of a value's rule that Perch writes, for those who would rather type them. -->
<script lang="ts">
  import type { ValueRule } from '../../../core/study/values/value.ts';
  import Field from '../../ui/Field.svelte';
  import TextInput from '../../ui/TextInput.svelte';

  interface Props {
    rule: ValueRule;
    isOpen: boolean;
    onchange: (change: Partial<ValueRule>) => void;
  }

  let { rule, isOpen = $bindable(), onchange }: Props = $props();
  const id = $props.id();
  const fields = [
    {
      part: 'pattern',
      label: 'Pattern',
      placeholder: String.raw`MAX STRESS\s+(\S+)`,
      help: 'A regular expression for one line. The part in ( ) is the value.',
    },
    { part: 'file', label: 'In the file', placeholder: 'output, or $(case).dat' },
    { part: 'under', label: 'Only in the table under', placeholder: 'Any heading' },
    { part: 'after', label: 'Only the first after', placeholder: 'Any line' },
  ] as const;
</script>

<details bind:open={isOpen}>
  <summary>Edit the pattern</summary>
  <div class="stack" style:gap="8px" style:margin-top="8px">
    {#each fields as field (field.part)}
      <Field label={field.label} id="{id}-{field.part}" help={'help' in field ? field.help : undefined}>
        <TextInput
          id="{id}-{field.part}"
          mono
          spellcheck="false"
          placeholder={field.placeholder}
          value={rule[field.part] ?? ''}
          onvalue={(text) => onchange({ [field.part]: text })}
        />
      </Field>
    {/each}
  </div>
</details>
