<!-- @component An expression as text. It is written on Enter or on leaving, since half of one may mean something else. -->
<script lang="ts">
  import type { Edit } from '../../../core/text.ts';
  import Notice from '../../ui/Notice.svelte';
  import { tryEdit, type EditTarget } from './try-edit.ts';

  interface Props {
    label: string;
    value: string;
    placeholder?: string;
    edits: (text: string) => Edit[];
    /** The text that is edited, where it is not the draft. */
    target?: EditTarget;
    oncommit?: () => void;
  }

  let { label, value, placeholder, edits, target, oncommit }: Props = $props();

  let typed: { text: string; over: string; problem?: string } | undefined = $state.raw();
  const pending = $derived(typed?.over === value ? typed : undefined);

  function commit(): void {
    const entry = pending;
    if (!entry) return;
    const problem = tryEdit(() => edits(entry.text), target);
    typed = problem ? { ...entry, problem } : undefined;
    if (!problem) oncommit?.();
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Escape') typed = undefined;
    if (event.key !== 'Enter') return;
    event.preventDefault();
    commit();
  }
</script>

<div class="stack grow">
  <textarea
    class="control mono"
    rows="1"
    spellcheck="false"
    aria-label={label}
    aria-invalid={pending?.problem !== undefined}
    {placeholder}
    value={pending?.text ?? value}
    oninput={({ currentTarget }) => (typed = { text: currentTarget.value, over: value })}
    onblur={commit}
    {onkeydown}></textarea>
  {#if pending?.problem}
    <div role="alert"><Notice tone="error">This is not in the file yet. {pending.problem}</Notice></div>
  {/if}
</div>

<style>
  textarea {
    max-height: 132px;
    field-sizing: content;
    resize: none;
  }
</style>
