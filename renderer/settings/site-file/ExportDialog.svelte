<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import type { SiteFile } from '../../../core/api/presets.ts';
  import { toFailure, type Failure } from '../../../core/errors.ts';
  import { defaultConnectionOf } from '../../../core/presets/presets.ts';
  import { join } from '../../../core/submit/paths.ts';
  import { sameName } from '../../../core/text.ts';
  import { perch } from '../../state/bridge.ts';
  import { computer } from '../../state/computer.ts';
  import { connection } from '../../state/connection.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import { presets } from '../../state/site-file.ts';
  import { templates } from '../../state/templates.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Checkbox from '../../ui/Checkbox.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import FailureNotice from '../../ui/FailureNotice.svelte';
  import Field from '../../ui/Field.svelte';
  import Notice from '../../ui/Notice.svelte';
  import TextInput from '../../ui/TextInput.svelte';

  let { file, onclose }: { file: SiteFile; onclose: () => void } = $props();

  function choiceOf(items: { name: string }[]): { names: string[]; chosen: SvelteSet<string> } {
    const all = items.map(({ name }) => name);
    const names = all.filter((name, index) => all.findIndex((other) => sameName(name, other)) === index);
    return { names, chosen: new SvelteSet(names) };
  }

  const id = $props.id();
  const connectionChoice = choiceOf(connection.all);
  const templateChoice = choiceOf([...templates.own.value, ...presets.templates]);
  let name = $state(presets.name ?? '');
  let helpLink = $state(presets.helpLink ?? '');
  let jobDefaults = $state(presets.jobDefaults ?? '');
  let failure: Failure | undefined = $state.raw();
  let written: { path: string; notes: string[] } | undefined = $state.raw();

  async function write(): Promise<void> {
    failure = undefined;
    try {
      const path = await perch.chooseSavePath({
        title: 'Export a site file',
        start: join(computer.documents, 'site.yaml', computer.platform),
        filters: [{ name: 'Site files', extensions: ['yaml'] }],
      });
      if (!path) return;
      const notes = await perch.exportSiteFile({
        path,
        name,
        helpLink,
        jobDefaults,
        connections: [...connectionChoice.chosen],
        templates: [...templateChoice.chosen],
        defaultConnection: (defaultConnectionOf(presets) ?? connection.current)?.name,
      });
      written = { path, notes };
    } catch (error) {
      failure = toFailure(error);
    }
  }
</script>

{#snippet ticks(label: string, { names, chosen }: ReturnType<typeof choiceOf>, none: string)}
  <Field {label} help={names.length ? undefined : none}>
    <div>
      {#each names as each (each)}
        <Checkbox checked={chosen.has(each)} onvalue={(on) => (on ? chosen.add(each) : chosen.delete(each))}>
          {each}
        </Checkbox>
      {/each}
    </div>
  </Field>
{/snippet}

{#if written}
  <Dialog title="The site file is ready" oncancel={onclose} onsubmit={onclose}>
    <p>Copy <code>{written.path}</code> to <code>{file.path}</code> on each computer.</p>
    {#each written.notes as note (note)}<Notice tone="warning">{note}</Notice>{/each}
    {#snippet actions()}
      <Button look="primary" type="submit">Close</Button>
      <Button onclick={() => attempt(() => perch.reveal(written!.path))}>Show file</Button>
    {/snippet}
  </Dialog>
{:else}
  <Dialog title="Export a site file" action="Export…" wide oncancel={onclose} onsubmit={write}>
    <p>Connections go with their host keys and shared storage. Your user name, keys and passwords stay here.</p>
    <div class="columns">
      <div class="stack">
        {@render ticks('Connections', connectionChoice, 'You have none yet.')}
        {@render ticks('Templates', templateChoice, 'You have none yet. Build a job, then choose Save as template.')}
      </div>
      <div class="stack">
        <Field label="Site name" id="{id}-name" help="Optional. Newcomers are welcomed to it.">
          <TextInput id="{id}-name" value={name} onvalue={(text) => (name = text)} />
        </Field>
        <Field label="Help link" id="{id}-link" help="Optional. A web page or mailto: address, for the Help menu.">
          <TextInput id="{id}-link" value={helpLink} onvalue={(text) => (helpLink = text)} />
        </Field>
        <Field label="Lines for every new job" id="{id}-job" help="Optional. Such as accounting_group = cfd">
          <textarea id="{id}-job" class="control mono" rows="3" spellcheck="false" bind:value={jobDefaults}></textarea>
        </Field>
      </div>
    </div>
    <FailureNotice {failure} />
  </Dialog>
{/if}

<style>
  .columns {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(240px, 1fr));
    gap: 16px 32px;
  }
  code {
    user-select: all;
  }
</style>
