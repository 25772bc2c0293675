<!-- @component Turns a command line into a job, after showing how it was understood. -->
<script lang="ts">
  import { applyCommandLine } from '../../../core/builders/command-line-edits.ts';
  import type { Shell } from '../../../core/builders/command-line-words.ts';
  import { parseCommandLine } from '../../../core/builders/command-line.ts';
  import { looksInstalled, type ProgramPlace } from '../../../core/builders/program.ts';
  import { dirname, isAbsolute, join, resolve } from '../../../core/submit/paths.ts';
  import { sizeInWords } from '../../../core/words.ts';
  import { computer } from '../../state/computer.ts';
  import { draft } from '../../state/draft.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Checkbox from '../../ui/Checkbox.svelte';
  import Choice from '../../ui/Choice.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import Field from '../../ui/Field.svelte';
  import Notice from '../../ui/Notice.svelte';
  import { home, pick, settleBeside } from '../fields/picking.ts';
  import { surveyCommand, type Survey } from './command-survey.ts';
  import CommandSummary from './CommandSummary.svelte';
  import { places } from './places.ts';

  let { onclose, onscript }: { onclose: () => void; onscript: (commands: { shell: Shell; text: string }) => void } =
    $props();
  const id = $props.id();
  const { platform } = computer;

  let text = $state('');
  let chosenFolder: string | undefined = $state();
  let chosenPlace: ProgramPlace | undefined = $state();
  let ticks: Record<string, boolean> = $state({});
  let survey: Survey | undefined = $state.raw();

  const parsed = $derived(text.trim() ? parseCommandLine(text, platform) : undefined);
  const line = $derived(parsed?.ok ? parsed.line : undefined);
  const scriptFor = $derived(parsed?.ok ? undefined : parsed?.scriptFor);
  const folder = $derived.by(() => {
    if (chosenFolder || !line) return chosenFolder ?? draft.folder;
    if (line.folder) return resolve(draft.folder, line.folder, platform);
    const isHomeless = !draft.path && !draft.origin.folder;
    return isHomeless && isAbsolute(line.program) && !looksInstalled(line.program)
      ? dirname(line.program, platform)
      : draft.folder;
  });
  const surveying = $derived(line && surveyCommand(line, folder));

  $effect(() => {
    const asked = surveying;
    void attempt(async () => {
      const found = await asked;
      if (asked === surveying) survey = found;
    });
  });

  const place = $derived(chosenPlace ?? survey?.place);
  const isTicked = ({ path, stat }: Survey['files'][number]): boolean => ticks[path] ?? stat?.kind === 'file';

  async function use(): Promise<void> {
    if (scriptFor) return onscript({ shell: scriptFor, text });
    const found = await surveying;
    if (!line || !found) return;
    const inputs = found.files.filter(isTicked).map(({ path }) => path);
    const choices = { folder, inputs, place: chosenPlace ?? found.place };
    if (folder !== draft.folder || inputs.length > 0 || (found.isProgramHere && choices.place === 'sent')) {
      settleBeside(join(folder, 'job.sub', platform));
    }
    draft.edit(applyCommandLine(draft.doc, { ...line, program: found.program }, choices, home()));
    onclose();
  }
</script>

<Dialog title="Paste a command line" oncancel={onclose} onsubmit={() => attempt(use)}>
  <Field label="The command that you use today, or several" {id}>
    <textarea
      {id}
      class="control mono"
      rows="3"
      spellcheck="false"
      placeholder="solve.exe -i wing.dat --steps 200 > wing.txt"
      bind:value={text}></textarea>
  </Field>
  {#if parsed && !parsed.ok}<Notice tone={scriptFor ? 'info' : 'error'}>{parsed.message}</Notice>{/if}
  {#if line && survey}
    <div class="row">
      <span class="grow truncate" title={folder}><span class="muted">You run it in</span> {folder}</span>
      <Button
        small
        aria-label="Change the folder"
        onclick={() => pick('The folder where you run it', 'folder', ([path]) => (chosenFolder = path))}
      >
        Change…
      </Button>
    </div>
    <CommandSummary {line} />
    <Choice label="Where the program is" options={places} value={place} onvalue={(value) => (chosenPlace = value)} />
    {#if place === 'sent' && !survey.isProgramHere}
      <Notice tone="warning">{line.program} was not found. Change the folder, or browse for it afterwards.</Notice>
    {/if}
    {#if survey.files.length > 0}
      <Field label="Send these as inputs">
        <div>
          {#each survey.files as file (file.path)}
            <Checkbox checked={isTicked(file)} onvalue={(on) => (ticks[file.path] = on)}>
              <code class="grow">{file.path}</code>
              <span class="small muted">
                {!file.stat
                  ? 'not found: a result, perhaps'
                  : file.stat.kind === 'folder'
                    ? 'folder'
                    : sizeInWords(file.stat.bytes)}
              </span>
            </Checkbox>
          {/each}
        </div>
      </Field>
    {/if}
    {#each line.notes as note, index (index)}<Notice>{note}</Notice>{/each}
  {/if}
  {#snippet actions()}
    <Button look="primary" type="submit" disabled={!line && !scriptFor}>
      {scriptFor ? 'Make a script…' : 'Use this command'}
    </Button>
    <Button onclick={onclose}>Cancel</Button>
  {/snippet}
</Dialog>

<style>
  textarea {
    resize: vertical;
  }
</style>
