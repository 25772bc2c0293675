<script lang="ts">
  import { subjectOf, subjects, type Subject } from '../../../core/site/routing/fields.ts';
  import Combobox, { type Suggestion } from '../../ui/Combobox.svelte';

  interface Props {
    label: string;
    attribute: string;
    offers?: (subject: Subject) => boolean;
    onvalue: (typed: string) => void;
  }

  let { label, attribute, offers = () => true, onvalue }: Props = $props();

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
  {suggest}
  onpick={({ text }) => onvalue(text)}
  ontext={onvalue}
/>
