<!-- @component Says why a form is locked. It floats, so that the form holds still while the user types in the file. -->
<script lang="ts">
  import type { Unreadable } from '../../../core/builders/expression-text.ts';
  import { setCommand } from '../../../core/submit/edit.ts';
  import { draft } from '../../state/draft.svelte.ts';
  import Notice from '../../ui/Notice.svelte';
  import ExpressionInput from './ExpressionInput.svelte';

  let { command, unreadable }: { command: string; unreadable: Unreadable } = $props();
</script>

<div class="card stack">
  <Notice tone="warning">The form waits until it can read the <code>{command}</code> line. {unreadable.problem}</Notice>
  <ExpressionInput
    label="The {command} line"
    value={unreadable.text}
    edits={(text) => setCommand(draft.doc, command, text.trim() || undefined)}
  />
</div>

<style>
  div {
    position: sticky;
    bottom: 0;
    box-shadow: var(--shadow);
  }
</style>
