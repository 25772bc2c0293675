<!-- @component The folders that this computer and the access point both see. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Mapping, SshConnection } from '../../../core/connection.ts';
  import { toFailure } from '../../../core/errors.ts';
  import { mappingProblem, tidyFolder } from '../../../core/study/plan/mappings.ts';
  import { perch } from '../../state/bridge.ts';
  import { computer } from '../../state/computer.ts';
  import { connection } from '../../state/connection.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Checkbox from '../../ui/Checkbox.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import Notice from '../../ui/Notice.svelte';
  import RowList from '../../ui/RowList.svelte';
  import TextInput from '../../ui/TextInput.svelte';

  let { saved, onclose }: { saved: SshConnection; onclose: () => void } = $props();

  const blank: Mapping = { local: '', remote: '' };
  let rows: Mapping[] = $state.raw(untrack(() => (saved.mappings?.length ? saved.mappings : [blank])));
  let outcome: { tone: 'good' | 'warning' | 'error'; text: string } | undefined = $state();
  let isBusy = $state(false);

  const mappings = $derived(
    rows
      .map((row) => ({ ...row, local: tidyFolder(row.local), remote: tidyFolder(row.remote) }))
      .filter(({ local, remote }) => local || remote),
  );

  async function ifComplete(work: () => Promise<void>): Promise<void> {
    if (isBusy) return;
    const problem = mappings.map((each) => mappingProblem(each, computer.platform)).find(Boolean);
    outcome = problem ? { tone: 'error', text: problem } : undefined;
    if (problem) return;
    isBusy = true;
    await work().catch((error: unknown) => (outcome = { tone: 'error', text: toFailure(error).message }));
    isBusy = false;
  }

  async function test(): Promise<void> {
    for (const mapping of mappings) {
      const mismatch = await perch.testMapping({ connection: saved.name, mapping });
      if (!mismatch) continue;
      outcome = { tone: 'warning', text: mappings.length > 1 ? `${mapping.local}: ${mismatch}` : mismatch };
      return;
    }
    outcome = { tone: 'good', text: 'It works. Both sides see the same files.' };
  }

  async function save(): Promise<void> {
    await connection.save({ ...saved, mappings }, saved.name);
    onclose();
  }

  function change(changed: Mapping[]): void {
    rows = changed;
    outcome = undefined;
  }
</script>

<Dialog title="Shared storage for {saved.name}" action="Save" wide oncancel={onclose} onsubmit={() => ifComplete(save)}>
  <p class="muted">
    If the access point can see a drive that you use, give both of its names. Inputs on it are then not uploaded.
  </p>
  {#if rows.length}
    <div class="row small heads" aria-hidden="true"><span>On this computer</span><span>On the access point</span></div>
  {/if}
  <RowList noun="folder" {rows} {blank} onrows={change}>
    {#snippet row(mapping, set, number)}
      <div class="name">
        <TextInput
          mono
          spellcheck={false}
          aria-label="Folder {number} on this computer"
          placeholder={computer.platform === 'win32' ? String.raw`S:\ or \\server\share` : '/mnt/projects'}
          value={mapping.local}
          onvalue={(local) => set({ ...mapping, local })}
        />
      </div>
      <div class="name">
        <TextInput
          mono
          spellcheck={false}
          aria-label="Folder {number} on the access point"
          placeholder="/shared/projects"
          value={mapping.remote}
          onvalue={(remote) => set({ ...mapping, remote })}
        />
      </div>
      <div class="choice">
        <Checkbox checked={mapping.inPlace ?? false} onvalue={(inPlace) => set({ ...mapping, inPlace })}>
          In place
        </Checkbox>
      </div>
    {/snippet}
  </RowList>
  <p class="small muted">
    The access point copies the inputs when you submit. “In place” saves that time and space, but a job then gets each
    file as it is when the job starts.
  </p>
  {#if outcome}<div role="status"><Notice tone={outcome.tone}>{outcome.text}</Notice></div>{/if}
  {#snippet aside()}
    <Button disabled={!mappings.length} aria-disabled={isBusy} onclick={() => ifComplete(test)}>Test</Button>
  {/snippet}
</Dialog>

<style>
  .name,
  .heads span {
    flex: 1 1 0;
    min-width: 0;
  }
  .choice {
    width: 84px;
    padding-left: 6px;
  }
  .heads {
    gap: 4px;
    margin: 0 124px -8px 0;
  }
</style>
