<!-- @component Copies or saves a plot's picture. -->
<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import ImageDown from '@lucide/svelte/icons/image-down';
  import { perch } from '../../state/bridge.ts';
  import { attempt, notices } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';

  interface Props {
    picture: () => Promise<Blob>;
    /** For the saved file, and the folder in which to offer it. */
    name: string;
    folder: string;
    disabled?: boolean;
  }

  let { picture, name, folder, disabled = false }: Props = $props();

  async function copy(): Promise<void> {
    await navigator.clipboard.write([new ClipboardItem({ 'image/png': picture() })]);
    notices.show('Copied the picture.');
  }

  async function save(): Promise<void> {
    const path = await perch.savePicture({ folder, name, png: await (await picture()).bytes() });
    if (path) notices.show(`Saved ${path}.`);
  }
</script>

<Button look="subtle" small icon={Copy} label="Copy the picture" {disabled} onclick={() => attempt(copy)} />
<Button look="subtle" small icon={ImageDown} label="Save the picture…" {disabled} onclick={() => attempt(save)} />
