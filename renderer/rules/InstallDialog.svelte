<!-- @component How an administrator puts the rules to use. Perch does none of it. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import { checkRules } from '../../core/admin/checks/run.ts';
  import { installSteps, placesFor } from '../../core/admin/install/install.ts';
  import type { System } from '../../core/forms/program/launcher.ts';
  import { machineSettings } from '../../core/admin/machine-rank.ts';
  import { plural } from '../../core/words.ts';
  import { saveAs } from '../documents/files.ts';
  import { useRules } from '../documents/rules.svelte.ts';
  import { analyst } from '../state/analyst.svelte.ts';
  import { connection } from '../state/connection.svelte.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Choice from '../ui/Choice.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Notice from '../ui/Notice.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const siteRules = useRules();
  const systems = [
    { value: 'windows', label: 'Windows' },
    { value: 'linux', label: 'Linux' },
  ] as const;
  let system: System = $state(analyst.submitter.opSys === 'WINDOWS' ? 'windows' : 'linux');
  const places = $derived(placesFor(siteRules.doc));
  const errors = $derived(
    checkRules(siteRules.text, siteRules.version).filter(({ severity }) => severity === 'error').length,
  );
  const setsRank = $derived(machineSettings(siteRules.text).get('RANK') !== undefined);

  // Rules may have been installed since the pool was last read.
  onMount(() => void connection.refreshQuietly());
</script>

<Dialog title="Where these rules go" wide oncancel={onclose} onsubmit={onclose}>
  <p>Perch never changes a pool. These steps need an administrator of its computers.</p>
  {#if errors}
    <Notice tone="error">
      The rules have {plural(errors, 'error')}, listed under the text. HTCondor ignores a faulty rule, and stops over a
      line that it can’t read.
    </Notice>
  {/if}
  {#each siteRules.clashes ?? [] as { isHarmful, message } (message)}
    <Notice tone={isHarmful ? 'warning' : 'info'}>{message}</Notice>
  {/each}
  {#if !siteRules.clashes && places.length}
    <Notice tone="warning">
      Perch has not read the pool’s rules, so it can’t say whether these replace any of the same name. Connect to the
      pool in Settings to find out.
    </Notice>
  {/if}
  {#if setsRank}
    <Notice>A machine has one RANK, so this replaces any that it has. Machine preference names those machines.</Notice>
  {/if}
  {#if places.length}
    <dl aria-label="Computers">
      {#each places as { what, where } (what)}
        <dt>{what}</dt>
        <dd>{where}</dd>
      {/each}
    </dl>
  {:else}
    <Notice>There are no rules in the text yet.</Notice>
  {/if}
  <div><Choice label="System" segmented value={system} options={systems} onvalue={(next) => (system = next)} /></div>
  <ol class="stack" aria-label="Steps to take">
    {#each installSteps(system, places, siteRules.fileName) as { text, lines } (text)}
      <li>
        {text}
        {#if lines.length}<pre>{lines.join('\n')}</pre>{/if}
      </li>
    {/each}
  </ol>
  {#snippet actions()}
    <Button onclick={() => attempt(() => siteRules.copyToClipboard())}>Copy the rules</Button>
    <Button onclick={() => attempt(() => saveAs(siteRules))}>Save as…</Button>
    <Button look="primary" type="submit">Close</Button>
  {/snippet}
</Dialog>

<style>
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 4px 16px;
  }
  dt {
    font-weight: 600;
  }
  ol {
    padding-left: 20px;
  }
  pre {
    margin: 4px 0 0;
    padding: 4px 8px;
    border-radius: var(--radius);
    background: var(--hover);
    white-space: pre-wrap;
    user-select: text;
  }
</style>
