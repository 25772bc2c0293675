<!-- @component Asks for the name and note of a study or a submission. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { LONGEST_NAME, LONGEST_NOTE } from '../../../core/api/studies.ts';
  import { basename } from '../../../core/submit/paths.ts';
  import { computer } from '../../state/computer.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import Field from '../../ui/Field.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import { label, labelling } from './actions.svelte.ts';

  const { listed, field } = untrack(() => labelling.asked!);
  const id = $props.id();
  const isStudy = 'isNamed' in listed;
  let name = $state(isStudy && !listed.isNamed ? '' : listed.name);
  let note = $state(listed.note);
  const close = (): void => void (labelling.asked = undefined);

  async function save(): Promise<void> {
    await label(listed, { name, note });
    close();
  }
</script>

<Dialog
  title={isStudy ? 'Name and note of the study' : `Name and note of submission ${listed.id}`}
  action="Save"
  oncancel={close}
  onsubmit={() => attempt(save)}
>
  <Field label="Name" id="{id}-name" help="For the history only. The file keeps its name.">
    <TextInput
      id="{id}-name"
      value={name}
      onvalue={(text) => (name = text)}
      maxlength={LONGEST_NAME}
      placeholder={isStudy ? basename(listed.file, computer.platform) : undefined}
      autofocus={field === 'name'}
      onfocus={({ currentTarget }) => currentTarget.select()}
    />
  </Field>
  <Field label="Note" id="{id}-note">
    <TextInput
      id="{id}-note"
      kind="lines"
      value={note}
      onvalue={(text) => (note = text)}
      maxlength={LONGEST_NOTE}
      autofocus={field === 'note'}
    />
  </Field>
</Dialog>
