<!-- @component Packs a study into a zip file for a colleague. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import type { Contents } from '../../../core/api/archive.ts';
  import { toFailure, type Failure } from '../../../core/errors.ts';
  import { plural, sizeInWords } from '../../../core/words.ts';
  import { perch } from '../../state/bridge.ts';
  import { notices } from '../../state/notices.svelte.ts';
  import Checkbox from '../../ui/Checkbox.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import FailureNotice from '../../ui/FailureNotice.svelte';
  import Notice from '../../ui/Notice.svelte';

  let { file, onclose }: { file: string; onclose: () => void } = $props();

  let contents: Contents | undefined = $state.raw();
  let failure: Failure | undefined = $state.raw();
  let withResults = $state(true);
  let isWriting = $state(false);
  const amount = ({ files, bytes }: Contents['inputs']): string => `${plural(files, 'file')}, ${sizeInWords(bytes)}`;
  const fail = (error: unknown): void => void (failure = toFailure(error));

  onMount(() => void perch.weighExport(file).then((found) => (contents = found), fail));

  async function write(): Promise<void> {
    const filters = [{ name: 'Zip files', extensions: ['zip'] }];
    const start = file.replace(/(?:\.[^.\\/]*)?$/, '.zip');
    const chosen = await perch.chooseSavePath({ title: 'Export the study', start, filters });
    if (!chosen) return;
    [isWriting, failure] = [true, undefined];
    const path = chosen.replace(/(?:\.zip)?$/i, (ending) => ending || '.zip');
    await perch.exportStudy({ file, path, withResults }).finally(() => (isWriting = false));
    notices.show(`Exported the study to ${path}.`);
    onclose();
  }
</script>

<Dialog
  title="Export study"
  action={isWriting ? 'Exporting…' : 'Export…'}
  disabled={!contents || isWriting}
  oncancel={onclose}
  onsubmit={() => write().catch(fail)}
>
  <p>A zip file that a colleague opens in Perch, and runs in their own pool.</p>
  {#if contents}
    {const { inputs, results, cases } = $derived(contents)}
    <p>It has the submit file, decks and inputs: {amount(inputs)}.</p>
    {#if results.cases}
      <Checkbox checked={withResults} onvalue={(value) => (withResults = value)}>
        With the results of {results.cases.toLocaleString('en')} of {plural(cases, 'case')}: {amount(results)}
      </Checkbox>
    {:else}
      <p class="muted">No case has results that are up to date.</p>
    {/if}
    {#each contents.notes as note (note)}<Notice tone="warning">{note}</Notice>{/each}
  {:else if !failure}
    <p class="muted" role="status">Looking at its files…</p>
  {/if}
  {#if failure}<FailureNotice {failure} />{/if}
</Dialog>
