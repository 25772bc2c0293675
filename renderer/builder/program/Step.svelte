<script lang="ts">
  import ClipboardPaste from '@lucide/svelte/icons/clipboard-paste';
  import LayoutTemplate from '@lucide/svelte/icons/layout-template';
  import type { ComponentProps } from 'svelte';
  import { isPerPlatform, readProgram, readProgramPlace } from '../../../core/builders/program.ts';
  import { shellOfScript } from '../../../core/builders/script.ts';
  import { resolve } from '../../../core/submit/paths.ts';
  import { perch } from '../../state/bridge.ts';
  import { computer } from '../../state/computer.ts';
  import { draft } from '../../state/draft.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import { templates } from '../../state/templates.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import More from '../fields/More.svelte';
  import Arguments from './Arguments.svelte';
  import Environment from './Environment.svelte';
  import PasteDialog from './PasteDialog.svelte';
  import Platforms from './Platforms.svelte';
  import Program from './Program.svelte';
  import ScriptDialog from './ScriptDialog.svelte';

  let isPasting = $state(false);
  let script: ComponentProps<typeof ScriptDialog>['source'] | undefined = $state.raw();
  const program = $derived(readProgram(draft.doc));
  const shell = $derived(
    readProgramPlace(draft.doc) === 'sent' && !program.includes('$') ? shellOfScript(program) : undefined,
  );

  async function editScript(): Promise<void> {
    const { path, text } = await perch.readTextFile(resolve(draft.folder, program, computer.platform));
    script = { shell: shell!, path, text };
  }
</script>

<div class="row wrap">
  <Button icon={ClipboardPaste} onclick={() => (isPasting = true)}>Paste a command line…</Button>
  {#if shell}
    <Button onclick={() => attempt(editScript)}>Edit the script…</Button>
  {:else if !program}
    <Button icon={LayoutTemplate} onclick={() => (templates.dialog = 'choose')}>Start from a template…</Button>
  {/if}
</div>
<Program />
<Arguments />
<More
  label="Environment and platforms"
  commands={['environment']}
  isInUse={Boolean(draft.value('environment')) || isPerPlatform(program)}
>
  <Environment />
  <Platforms />
</More>
{#if isPasting}<PasteDialog
    onclose={() => (isPasting = false)}
    onscript={(commands) => {
      isPasting = false;
      script = commands;
    }}
  />{/if}
{#if script}<ScriptDialog source={script} onclose={() => (script = undefined)} />{/if}
