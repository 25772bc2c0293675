<script lang="ts">
  import { typedPath } from '../../../core/forms/field-text.ts';
  import { readImage, writeImage } from '../../../core/forms/program/program.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import TextInput from '../../ui/TextInput.svelte';
  import CommandField from '../fields/CommandField.svelte';

  const draft = useJob();
  const id = $props.id();
</script>

<CommandField
  label="Container image"
  {id}
  commands={['container_image', 'docker_image', 'universe']}
  help="The program runs inside it, on Linux. Give docker://name:tag, or a .sif file of yours."
>
  <TextInput
    {id}
    mono
    spellcheck="false"
    placeholder="None"
    value={readImage(draft.doc)}
    onvalue={(text) => draft.edit(writeImage(draft.doc, typedPath(text)))}
  />
</CommandField>
