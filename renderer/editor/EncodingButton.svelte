<!-- @component Names the code page that an "ANSI" file was read in, and reads it again in another. -->
<script lang="ts">
  import type { Encoding, TextFile } from '../../core/api/workspace.ts';
  import { codePages, isCodePage } from '../../core/code-pages.ts';
  import { codePageQuestion } from '../state/code-page.svelte.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import Button from '../ui/Button.svelte';

  let { path, encoding, onfile }: { path: string; encoding: Encoding; onfile: (file: TextFile) => unknown } = $props();

  async function choose(): Promise<void> {
    const file = await codePageQuestion.ask(path);
    if (file) await onfile(file);
  }
</script>

{#if isCodePage(encoding)}
  <Button look="link" small title="Read it in another encoding" onclick={() => attempt(choose)}>
    {codePages[encoding].label}
  </Button>
{/if}
