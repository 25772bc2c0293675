<script lang="ts">
  import ClipboardPaste from '@lucide/svelte/icons/clipboard-paste';
  import LayoutTemplate from '@lucide/svelte/icons/layout-template';
  import { readInputs } from '../../../core/forms/files.ts';
  import { isPerPlatform, readImage, readProgram, readProgramPlace } from '../../../core/forms/program/program.ts';
  import { fileName } from '../../../core/forms/program/interpreters.ts';
  import { readMainFile } from '../../../core/forms/program/script.ts';
  import { scriptAsSaved, shellOfScript, type Script } from '../../../core/forms/paste/script.ts';
  import type { TextFile } from '../../../core/api/workspace.ts';
  import { isCodePage } from '../../../core/code-pages.ts';
  import { resolve } from '../../../core/submit/paths.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { analyst } from '../../state/analyst.svelte.ts';
  import { run } from '../../state/bridge.ts';
  import { computer } from '../../state/computer.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import { readText, writeText } from '../../state/text-files.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import More from '../fields/More.svelte';
  import Arguments from './Arguments.svelte';
  import Container from './Container.svelte';
  import Environment from './Environment.svelte';
  import PasteDialog from './PasteDialog.svelte';
  import Platforms from './Platforms.svelte';
  import Program from './Program.svelte';
  import ScriptDialog from './ScriptDialog.svelte';

  const draft = useJob();
  let isPasting = $state(false);
  let edited: TextFile | undefined = $state.raw();
  const program = $derived(readProgram(draft.doc));
  const script = $derived.by(() => {
    if (readProgramPlace(draft.doc) === 'sent') return program;
    const main = draft.value('initialdir') ? undefined : readMainFile(draft.doc);
    return readInputs(draft.doc).find((entry) => fileName(entry) === main?.file) ?? '';
  });
  const shell = $derived(script.includes('$') ? undefined : shellOfScript(script));
  /** Kept for as long as the step is open, so that the field stays where it is while it is retyped. */
  const isContainerJob = Boolean(readImage(draft.doc));

  async function editScript(): Promise<void> {
    edited = await readText(resolve(draft.folder, script, computer.platform));
  }

  async function saveScript(changed: Script): Promise<void> {
    const { text, encoding } = scriptAsSaved(changed);
    const { path, encoding: own } = edited!;
    // A Linux shell can't read UTF-16, or past a byte order mark.
    if (!(await writeText({ path, text, encoding: shell === 'posix' && !isCodePage(own) ? encoding : own }))) return;
    analyst.lookAtDiskAgain();
    edited = undefined;
  }
</script>

<div class="row wrap">
  <Button icon={ClipboardPaste} onclick={() => (isPasting = true)}>Paste a command line…</Button>
  {#if shell}
    <Button onclick={() => attempt(editScript)}>Edit the script…</Button>
  {:else if !program}
    <Button icon={LayoutTemplate} onclick={() => run('newFromTemplate')}>Start from a template…</Button>
  {/if}
</div>
{#if isContainerJob}<Container />{/if}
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
{#if !isContainerJob}
  <More label="Container" commands={['container_image', 'docker_image']} isInUse={Boolean(readImage(draft.doc))}>
    <Container />
  </More>
{/if}
{#if isPasting}<PasteDialog onclose={() => (isPasting = false)} />{/if}
{#if edited && shell}
  <ScriptDialog
    title="Edit the script"
    action="Save"
    script={{ shell, text: edited.text }}
    onsave={saveScript}
    oncancel={() => (edited = undefined)}
  />
{/if}
