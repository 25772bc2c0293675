<!-- @component A batch file or shell script, edited and saved where its inputs are. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Shell } from '../../../core/builders/command-line-words.ts';
  import { namesInScript, scriptAsSaved, scriptFrom, useScript } from '../../../core/builders/script.ts';
  import { toFailure } from '../../../core/errors.ts';
  import { dirname, join } from '../../../core/submit/paths.ts';
  import { listInWords } from '../../../core/words.ts';
  import { perch } from '../../state/bridge.ts';
  import { analysis } from '../../state/analysis.svelte.ts';
  import { computer } from '../../state/computer.ts';
  import { draft } from '../../state/draft.svelte.ts';
  import { notices } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Choice from '../../ui/Choice.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import Notice from '../../ui/Notice.svelte';
  import { home, settleBeside } from '../fields/picking.ts';

  /** Pasted commands to make a script of, or, with `path`, the script that is there. */
  let { source, onclose }: { source: { shell: Shell; text: string; path?: string }; onclose: () => void } = $props();

  const { platform } = computer;
  const shells = [
    { value: 'cmd', label: 'Windows (.bat)' },
    { value: 'posix', label: 'Linux (.sh)' },
  ] as const;
  const versions = untrack(() => ({
    cmd: source.path ? source.text : scriptFrom(source.text, 'cmd', draft.doc),
    posix: source.path ? source.text : scriptFrom(source.text, 'posix', draft.doc),
  }));
  const texts = $state(versions);
  let shell = $derived(source.shell);
  let refusal: string | undefined = $state();

  async function makeProgram(path: string, text: string): Promise<void> {
    const beside = (name: string): string => join(dirname(path, platform), name, platform);
    const names = namesInScript(text, shell).filter((name) => beside(name) !== path);
    const { stat } = await perch.findFacts(names.map((name) => ({ kind: 'stat', name: beside(name) })));
    const found = names.filter((name) => stat.get(beside(name)));
    settleBeside(path);
    draft.edit(useScript(draft.doc, { path, text, inputs: found.map(beside) }, home()));
    if (found.length) notices.show(`The script names ${listInWords(found)}, so they are sent along.`);
  }

  async function save(): Promise<void> {
    const start = join(draft.folder, shell === 'cmd' ? 'run.bat' : 'run.sh', platform);
    const path = source.path ?? (await perch.chooseSavePath({ title: 'Save the script beside its inputs', start }));
    if (!path) return;
    await perch.writeTextFile({ path, text: scriptAsSaved(texts[shell], shell), encoding: 'utf-8' });
    if (!source.path) await makeProgram(path, texts[shell]);
    analysis.lookAtDiskAgain();
    onclose();
  }
</script>

<Dialog
  title={source.path ? 'Edit the script' : 'A script for these commands'}
  wide
  oncancel={onclose}
  onsubmit={() => save().catch((error) => (refusal = toFailure(error).message))}
>
  {#if !source.path}
    <Choice label="The machines run" segmented options={shells} value={shell} onvalue={(next) => (shell = next)} />
  {/if}
  <textarea class="control mono" aria-label="Script" rows="14" spellcheck="false" bind:value={texts[shell]}></textarea>
  <p class="small muted">
    It runs in the job’s own folder on the machine, where only the files that you send are. Paths on this computer mean
    nothing there.
  </p>
  {#if refusal}<div role="alert"><Notice tone="error">{refusal}</Notice></div>{/if}
  {#snippet actions()}
    <Button look="primary" type="submit">{source.path ? 'Save' : 'Save and use it…'}</Button>
    <Button onclick={onclose}>Cancel</Button>
  {/snippet}
</Dialog>

<style>
  textarea {
    flex: none;
    white-space: pre;
    resize: vertical;
  }
</style>
