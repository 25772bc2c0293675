<!-- @component Names the code page that an "ANSI" file was read in, and reads it again in another. -->
<script lang="ts">
  import type { Encoding, TextFile } from '../../core/api/workspace.ts';
  import { codePages, isCodePage } from '../../core/code-pages.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import { askForCodePage } from '../state/text-files.svelte.ts';
  import Button from '../ui/Button.svelte';

  interface Props {
    path: string;
    encoding: Encoding;
    disabled?: boolean;
    onfile: (file: TextFile) => unknown;
  }

  let { path, encoding, disabled, onfile }: Props = $props();

  async function choose(): Promise<void> {
    const file = await askForCodePage(path);
    if (file) await onfile(file);
  }
</script>

{#if isCodePage(encoding)}
  <Button look="link" small {disabled} title="Read it in another encoding" onclick={() => attempt(choose)}>
    {codePages[encoding].label}
  </Button>
{/if}
