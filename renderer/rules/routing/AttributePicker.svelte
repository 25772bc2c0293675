<script lang="ts">
  import {
    attributeNamed,
    checkAttribute,
    subjectOf,
    subjects,
    type JobField,
  } from '../../../core/admin/routing/conditions.ts';
  import Combobox, { type Suggestion } from '../../ui/Combobox.svelte';

  interface Props {
    label: string;
    attribute: string;
    offers?: (subject: JobField) => boolean;
    problem?: string;
    onvalue: (attribute: string) => void;
  }

  let { label, attribute, offers = () => true, problem, onvalue }: Props = $props();

  function write(typed: string): void {
    const named = attributeNamed(typed);
    checkAttribute(named);
    onvalue(named);
  }

  function suggest(typed: string): Suggestion[] {
    return subjects
      .filter(
        (each) => offers(each) && `${each.label} ${each.attribute}`.toLowerCase().includes(typed.trim().toLowerCase()),
      )
      .map((each) => ({ text: each.attribute, label: each.label }));
  }
</script>

<Combobox
  aria-label={label}
  placeholder="Attribute"
  value={subjectOf(attribute)?.label ?? attribute}
  {problem}
  {suggest}
  onpick={({ text }) => onvalue(text)}
  ontext={write}
/>
