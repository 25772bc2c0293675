<!-- @component The two controls of a limit on a value, as in "under 1e-5". -->
<script lang="ts">
  import { PerchError } from '../../../core/errors.ts';
  import { comparisons, type Comparison, type Limit } from '../../../core/study/success/limits.ts';
  import { readNumber } from '../../../core/study/values/numbers.ts';
  import Select from '../../ui/Select.svelte';
  import TextInput from '../../ui/TextInput.svelte';

  type Bound = Omit<Limit, 'name'>;
  let { limit, onlimit }: { limit: Bound; onlimit: (limit: Bound) => void } = $props();

  const options = Object.entries(comparisons).map(([value, { words }]) => ({
    value: value as Comparison,
    label: words,
  }));

  function setBound(typed: string): void {
    const bound = typed.trim();
    if (/\s/.test(bound) || readNumber(bound) === null)
      throw new PerchError('bad-limit', 'Give a number, such as 250, 0.5 or 1e-5.');
    onlimit({ is: limit.is, bound });
  }
</script>

<Select
  aria-label="Comparison"
  style="width: auto"
  {options}
  value={limit.is}
  onvalue={(is) => onlimit({ is, bound: limit.bound })}
/>
<TextInput
  aria-label="Limit"
  style="width: 110px"
  placeholder="1e-5"
  spellcheck="false"
  value={limit.bound}
  onvalue={setBound}
/>
