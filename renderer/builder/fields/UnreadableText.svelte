<!-- @component Says why a form is locked. It floats, so that the form holds still while the user types in the file. -->
<script lang="ts">
  import { problemWith, type Unreadable } from '../../../core/classad/expression-text.ts';
  import { refuseText } from '../../../core/amounts.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Notice from '../../ui/Notice.svelte';
  import ExpressionInput from './ExpressionInput.svelte';

  let { command, unreadable }: { command: string; unreadable: Unreadable } = $props();

  const draft = useJob();

  function write(text: string): void {
    const problem = problemWith(text);
    if (problem) refuseText(problem);
    draft.set({ [command]: text.trim() || undefined });
  }
</script>

<div class="card stack">
  <Notice tone="warning">The form waits until it can read the <code>{command}</code> line. {unreadable.problem}</Notice>
  <ExpressionInput label="The {command} line" value={unreadable.text} onvalue={write} />
</div>

<style>
  div {
    position: sticky;
    bottom: 0;
    box-shadow: var(--shadow);
  }
</style>
