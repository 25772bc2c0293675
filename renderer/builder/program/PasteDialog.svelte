<!-- @component Turns a command line into a job, after showing how it was understood. -->
<script lang="ts">
  import { pasteNotes } from '../../../core/forms/paste/edits.ts';
  import type { CommandLine } from '../../../core/forms/paste/paste.ts';
  import type { SurveyedFile } from '../../../core/forms/paste/survey.ts';
  import type { Script } from '../../../core/forms/paste/script.ts';
  import { sizeInWords } from '../../../core/words.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { latestAnswer } from '../../state/latest.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Checkbox from '../../ui/Checkbox.svelte';
  import Choice from '../../ui/Choice.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import Field from '../../ui/Field.svelte';
  import Notice from '../../ui/Notice.svelte';
  import { Paste } from './paste.svelte.ts';
  import { places } from './places.ts';
  import ScriptDialog from './ScriptDialog.svelte';

  let { onclose }: { onclose: () => void } = $props();
  const draft = useJob();
  const id = $props.id();
  const paste = new Paste();
  const systems = [
    { value: 'windows', label: 'Windows' },
    { value: 'linux', label: 'Linux' },
  ] as const;

  const surveyed = latestAnswer(() => paste.surveying);
  const survey = $derived(surveyed.value);
  let script: Script | undefined = $state.raw();
  const pasted = $derived(paste.pasted);
  const choices = $derived(survey && paste.choices(survey));

  async function use(): Promise<void> {
    if (!pasted) return;
    script = await paste.use();
    if (!script) onclose();
  }

  async function save(edited: Script): Promise<void> {
    if (await paste.saveScript(edited, script!)) onclose();
  }

  function detailOf({ path, stat, isSuggested }: SurveyedFile): string {
    if (!stat) return isSuggested ? 'not found' : 'not found: a result, perhaps';
    return path.includes('$(') ? 'each job’s own' : stat.kind === 'folder' ? 'folder' : sizeInWords(stat.bytes);
  }

  const partsOf = (line: CommandLine): [string, string[]][] =>
    Object.entries({
      Program: [line.program],
      Arguments: line.args.map((argument) => argument || '""'),
      Environment: line.environment.map(({ name, value }) => `${name}=${value}`),
      'Reads from': line.input ? [line.input] : [],
      'Prints to': line.output ? [line.output] : [],
      'Errors to': line.error ? [line.error] : [],
    }).filter(([, words]) => words.length > 0);
</script>

{#if script}
  <ScriptDialog
    title="A script for these commands"
    action="Save and use it…"
    {script}
    onsave={save}
    oncancel={() => (script = undefined)}
  />
{:else}
  <Dialog
    title="Paste a command line"
    action={pasted && !pasted.line ? 'Make a script…' : 'Use this command'}
    disabled={!pasted}
    wide
    oncancel={onclose}
    onsubmit={() => attempt(use)}
  >
    <Field label="The command that you use today, or several" {id}>
      <textarea
        {id}
        class="control mono"
        rows="3"
        spellcheck="false"
        placeholder="solve.exe -i wing.dat --steps 200 > wing.txt"
        bind:value={paste.text}></textarea>
    </Field>
    {#if paste.result?.ok === false}<Notice tone="error">{paste.result.message}</Notice>{/if}
    {#if pasted && survey && choices}
      <div class="row">
        <span class="grow truncate" title={survey.folder}>
          <span class="muted">You run it in</span>
          {survey.folder}
        </span>
        <Button
          small
          aria-label="Change the folder"
          onclick={() => draft.pick('The folder where you run it', 'folder', ([path]) => (paste.folder = path))}
        >
          Change…
        </Button>
      </div>
      {#each pasteNotes(pasted, survey, choices) as { tone, text } (text)}<Notice {tone}>{text}</Notice>{/each}
      {#if pasted.line}
        <dl class="card">
          {#each partsOf(pasted.line) as [name, words] (name)}
            <dt class="muted">{name}</dt>
            <dd class="row wrap tight">
              {#each words as word, index (index)}<code class="word">{word}</code>{/each}
            </dd>
          {/each}
        </dl>
        <Choice
          label="Where the program is"
          options={places}
          value={choices.place}
          onvalue={(value) => (paste.place = value)}
        />
      {/if}
      {#if !pasted.isForOwnShell}
        <div class="row">
          <span class="muted">The machines run</span>
          <Choice
            label="The machines run"
            segmented
            options={systems}
            value={choices.system}
            onvalue={(value) => (paste.system = value)}
          />
        </div>
      {/if}
      {#if survey.files.length > 0}
        <Field label="Send these as inputs">
          <div>
            {#each survey.files as file (file.path)}
              <Checkbox checked={paste.isTicked(file)} onvalue={(on) => (paste.ticks[file.path] = on)}>
                <code class="grow">{file.path}</code>
                <span class="small muted">{detailOf(file)}</span>
              </Checkbox>
            {/each}
          </div>
        </Field>
      {/if}
    {/if}
  </Dialog>
{/if}

<style>
  textarea {
    flex: none;
    resize: vertical;
  }
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 6px 14px;
  }
</style>
