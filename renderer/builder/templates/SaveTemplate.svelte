<script lang="ts">
  import { tabs } from '../../documents/tabs.svelte.ts';
  import { closeDialog } from '../../state/navigation.svelte.ts';
  import { notices } from '../../state/notices.svelte.ts';
  import { templates } from '../../state/templates.svelte.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import Field from '../../ui/Field.svelte';
  import TextInput from '../../ui/TextInput.svelte';

  const draft = tabs.job;
  const id = $props.id();
  let typed = $state(draft.path ? draft.name.replace(/\.\w+$/, '') : '');
  let description = $state('');
  const name = $derived(typed.trim());
  const isTaken = $derived(templates.own.value.some((template) => template.name === name));

  function save(): void {
    templates.add({ name, description: description.trim(), text: draft.text });
    notices.show(`Saved the template “${name}”.`);
    closeDialog();
  }
</script>

<Dialog
  title="Save as template"
  action={isTaken ? 'Replace the old one' : 'Save'}
  disabled={!name}
  oncancel={closeDialog}
  onsubmit={save}
>
  <Field label="Name" {id}><TextInput {id} value={typed} onvalue={(text) => (typed = text)} /></Field>
  <Field
    label="What it is for"
    id="{id}-about"
    help="A template keeps the submit file’s text, not the files that it names."
  >
    <TextInput id="{id}-about" placeholder="Optional" value={description} onvalue={(text) => (description = text)} />
  </Field>
</Dialog>
