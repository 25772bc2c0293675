<!-- @component Makes a job or a script of pasted commands, and edits the script that the job runs. -->
<script lang="ts">
  import { readInputs } from '../../../core/forms/files.ts';
  import { readProgram, readProgramPlace } from '../../../core/forms/program/program.ts';
  import { fileName } from '../../../core/forms/program/interpreters.ts';
  import { readMainFile, readSentBatch } from '../../../core/forms/program/script.ts';
  import { scriptAsSaved, shellOfScript, type Script } from '../../../core/forms/paste/script.ts';
  import type { TextFile } from '../../../core/api/workspace.ts';
  import { deckOf } from '../../../core/forms/runs/varied-decks.ts';
  import { resolve } from '../../../core/submit/paths.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { analyst } from '../../state/analyst.svelte.ts';
  import { computer } from '../../state/computer.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import { readText, writeText } from '../../state/text-files.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import PasteDialog from './PasteDialog.svelte';
  import ScriptDialog from './ScriptDialog.svelte';

  let { isPasting = $bindable() }: { isPasting: boolean } = $props();

  const draft = useJob();
  let edited: TextFile | undefined = $state.raw();
  const script = $derived.by(() => {
    if (readProgramPlace(draft.doc) === 'sent') return readProgram(draft.doc);
    const main = readMainFile(draft.doc);
    const entry = readSentBatch(draft.doc) ?? readInputs(draft.doc).find((each) => fileName(each) === main?.file);
    return deckOf(draft.doc, draft.home, entry ?? '') ?? '';
  });
  const shell = $derived(script.includes('$') ? undefined : shellOfScript(script));

  async function editScript(): Promise<void> {
    edited = await readText(resolve(draft.folder, script, computer.platform));
  }

  async function saveScript(changed: Script): Promise<void> {
    const { path, encoding } = edited!;
    if (!(await writeText({ path, ...scriptAsSaved(changed, encoding) }))) return;
    analyst.lookAtDiskAgain();
    edited = undefined;
  }
</script>

{#if shell}<Button onclick={() => attempt(editScript)}>Edit the script…</Button>{/if}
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
