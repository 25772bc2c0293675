<!-- @component
Stands between a form and the text. What the user set stays as they set it (such as an empty row) until
the commands change for another reason. What the form cannot show becomes a raw row, but not while it is being typed.
-->
<script lang="ts" generics="Value">
  import type { Snippet } from 'svelte';
  import type { Edit } from '../../../core/text.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { rewindWithFields, steady } from '../../ui/field-scope.svelte.ts';
  import RawRow from './RawRow.svelte';

  interface Props {
    /** The first is the one that the raw row shows. */
    commands: string[];
    /** Undefined where the form cannot show the text. */
    value: Value | undefined;
    write: (value: Value) => Edit[];
    children: Snippet<[value: Value, change: (value: Value) => void]>;
    /** Shown under the raw row. */
    wayOut?: Snippet<[change: (value: Value) => void]>;
  }

  let { commands, value, write, children, wayOut }: Props = $props();

  const draft = useJob();
  const source = $derived(
    commands
      .map((command) => draft.rangeOf(command))
      .map((range) => range && draft.text.slice(range.from, range.to))
      .join('\n'),
  );
  let set: { value: Value; source: string } | undefined = $state.raw();
  let lastShown: Value | undefined;

  rewindWithFields({ get: () => set, put: (kept) => (set = kept) });
  const read = steady(() => value);
  const current = $derived(set?.source === source ? set.value : read.value);
  const isEditorInUse = $derived(draft.model.caret !== undefined);
  const shown = $derived.by(() => (lastShown = current ?? (isEditorInUse ? lastShown : undefined)));

  function change(changed: Value): void {
    draft.edit(write(changed));
    set = { value: changed, source };
  }
</script>

{#if shown === undefined}
  <RawRow command={commands[0]!} />
  {@render wayOut?.(change)}
{:else}
  <div class="stack" inert={current === undefined}>{@render children(shown, change)}</div>
{/if}

<style>
  [inert] {
    opacity: 0.6;
  }
</style>
