<!-- @component Asks which code page an "ANSI" file is in, showing a line of it as each would read it. -->
<script lang="ts">
  import { codePageNames, codePages } from '../../core/code-pages.ts';
  import { basename } from '../../core/submit/paths.ts';
  import { computer } from '../state/computer.ts';
  import type { codePageQuestion } from '../state/text-files.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Field from '../ui/Field.svelte';
  import Select from '../ui/Select.svelte';

  let { wanted }: { wanted: NonNullable<typeof codePageQuestion.open> } = $props();

  const id = $props.id();
  const options = codePageNames.map((value) => ({ value, label: codePages[value].label }));
  let codePage = $derived(wanted.likeliest);
</script>

<Dialog
  title="{basename(wanted.path, computer.platform)} is saved as “ANSI”"
  oncancel={() => wanted.reply(undefined)}
  onsubmit={() => wanted.reply(codePage)}
>
  <p>Such a file does not say which alphabet it uses. Check that line {wanted.line} reads as it should:</p>
  <p class="card mono" role="status">{wanted.readings[codePage]}</p>
  <Field label="Encoding" {id}>
    <Select {id} value={codePage} {options} onvalue={(chosen) => (codePage = chosen)} />
  </Field>
  {#snippet actions()}
    <Button look="primary" type="submit" autofocus>Open as {codePages[codePage].label}</Button>
    <Button onclick={() => wanted.reply(undefined)}>Cancel</Button>
  {/snippet}
</Dialog>
