<!-- @component A text box with a menu of the values that differ from job to job. -->
<script lang="ts">
  import Braces from '@lucide/svelte/icons/braces';
  import type { ComponentProps } from 'svelte';
  import { runMacros } from '../../../core/forms/runs.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import MenuButton from '../../ui/MenuButton.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import type { TextBox } from '../../ui/typing.svelte.ts';

  let { label, ...input }: ComponentProps<typeof TextInput> & { label: string } = $props();
  const draft = useJob();
  let element: TextBox | undefined = $state();

  function insert(macro: string): void {
    const box = element!;
    box.focus();
    box.setRangeText(macro, box.selectionStart ?? 0, box.selectionEnd ?? 0, 'end');
    box.dispatchEvent(new Event('input', { bubbles: true }));
  }

  const items = $derived(
    runMacros(draft.doc).map(({ macro, label }) => ({ label, hint: macro, run: () => insert(macro) })),
  );
</script>

<div class="box grow">
  <TextInput bind:element mono spellcheck="false" aria-label={label} style="padding-right: 32px" {...input} />
  <span class="muted">
    <MenuButton look="subtle" small icon={Braces} label="Insert a value that differs from job to job" {items} />
  </span>
</div>

<style>
  .box {
    position: relative;
  }
  span {
    position: absolute;
    top: 4px;
    right: 4px;
    display: flex;
  }
</style>
