<!-- @component A field that stands for submit commands. It lights their lines, they light it, and it shows their faults. -->
<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import { worstFirst } from '../../../core/diagnostic.ts';
  import { commandKey } from '../../../core/submit/commands.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import ProblemNotice from '../../documents/ProblemNotice.svelte';
  import Field from '../../ui/Field.svelte';
  import Reach from './Reach.svelte';

  interface Props extends ComponentProps<typeof Field> {
    /** Lower-case command names, or `queue`. */
    commands: string[];
  }

  let { commands, children, ...field }: Props = $props();

  const draft = useJob();
  const keys = $derived(commands.map(commandKey));
  const isLit = $derived(keys.includes(draft.commandAtCaret ?? ''));
  const problems = $derived(worstFirst(draft.problems.filter(({ command }) => command && keys.includes(command))));
</script>

<div
  class={{ lit: isLit }}
  onfocusin={() => (draft.lit = keys)}
  onfocusout={() => queueMicrotask(() => document.activeElement === document.body && (draft.lit = []))}
  {@attach (element) => void (isLit && element.scrollIntoView({ block: 'nearest' }))}
>
  <Field {...field}>
    {@render children()}
    <Reach {commands} />
    {#each problems.slice(0, 3) as diagnostic, index (index)}
      <ProblemNotice {diagnostic} />
    {/each}
  </Field>
</div>

<style>
  div {
    min-width: 0;
    border-radius: 2px;
    scroll-margin: 16px;
    transition:
      background 120ms,
      box-shadow 120ms;
  }
  .lit {
    background: var(--accent-soft);
    box-shadow: 0 0 0 7px var(--accent-soft);
  }
</style>
