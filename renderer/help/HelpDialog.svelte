<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Copy from '@lucide/svelte/icons/copy';
  import ExternalLink from '@lucide/svelte/icons/external-link';
  import Footprints from '@lucide/svelte/icons/footprints';
  import { menus } from '../../core/api/menu.ts';
  import { addressInWords, type Connection } from '../../core/connection.ts';
  import { toFailure, type Failure } from '../../core/errors.ts';
  import { analyst } from '../state/analyst.svelte.ts';
  import { perch } from '../state/bridge.ts';
  import { computer } from '../state/computer.ts';
  import { connection } from '../state/connection.svelte.ts';
  import { guide } from '../state/guide.svelte.ts';
  import { presets, siteFile } from '../state/site-file.ts';
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import FailureNotice from '../ui/FailureNotice.svelte';

  let { onclose }: { onclose: () => void } = $props();

  let copied: string | undefined = $state();
  let failure: Failure | undefined = $state.raw();

  function act(work: () => Promise<unknown>): void {
    failure = undefined;
    work().catch((error: unknown) => (failure = toFailure(error)));
  }

  async function copy(): Promise<void> {
    const text = await diagnostics();
    await perch.copyText(text);
    copied = text;
  }

  function showGuide(): void {
    guide.show();
    onclose();
  }

  function describe(saved: Connection): string {
    const way =
      saved.kind === 'local'
        ? 'this computer'
        : `${saved.systemSsh ? 'the system’s ssh' : 'SSH'} to ${saved.user}@${addressInWords(saved)}`;
    const inUse = saved === connection.current ? ', in use' : '';
    return `Connection: ${saved.name}, ${way}, ${connection.stateOf(saved).status}${inUse}`;
  }

  async function diagnostics(): Promise<string> {
    const submitter = connection.snapshot?.submitter;
    const site = siteFile?.exists ? `${siteFile.path}, problems: ${siteFile.problems.length}` : 'none';
    return [
      ...connection.all.map(describe),
      submitter
        ? `Pool: HTCondor ${submitter.version} on ${submitter.opSys}, machines: ${analyst.pool?.machines ?? 0}`
        : 'Pool: none seen yet',
      `Site file: ${site}`,
      await perch.diagnostics(),
    ].join('\n');
  }
</script>

<Dialog title="Help" wide oncancel={onclose} onsubmit={onclose}>
  <div class="row wrap">
    {#if presets.helpLink}
      <Button icon={ExternalLink} title={presets.helpLink} onclick={() => act(perch.openSiteHelp)}>
        Help from {presets.name ?? 'your site'}
      </Button>
    {/if}
    <Button icon={Footprints} onclick={showGuide}>Show the first steps</Button>
  </div>

  <section class="stack">
    <h2>Something went wrong?</h2>
    <p class="muted">
      Paste the diagnostics into a message to whoever looks after your pool. They hold versions, your connections and
      the latest errors, with names of servers and files. Passwords and keys are left out.
    </p>
    <div class="row wrap">
      <Button icon={Copy} onclick={() => act(copy)}>Copy diagnostics</Button>
      <Button look="subtle" onclick={() => act(perch.showLog)}>Show the log file</Button>
      <span class="row" role="status">
        {#if copied}<Check size={16} /> Copied{/if}
      </span>
    </div>
    {#if copied}<textarea class="small" readonly rows="6" aria-label="What was copied" value={copied}></textarea>{/if}
    <FailureNotice {failure} />
  </section>

  <section class="stack">
    <h2>Keys</h2>
    <dl>
      {#each Object.values(menus).flat() as { command, label, keys } (command)}
        <div class="row">
          <dt class="grow">{label.replace(/[&…]/g, '')}</dt>
          <dd class="small muted">{keys}</dd>
        </div>
      {/each}
    </dl>
  </section>

  {#snippet actions()}
    <span class="grow small muted">Perch {computer.version}, under the MIT licence</span>
    <Button look="primary" type="submit">Close</Button>
  {/snippet}
</Dialog>

<style>
  section {
    gap: 8px;
  }
  textarea {
    font-family: var(--mono);
    white-space: pre;
    resize: none;
  }
  dl {
    columns: 220px;
    column-gap: 32px;
  }
  dl > div {
    padding: 2px 0;
    break-inside: avoid;
  }
</style>
