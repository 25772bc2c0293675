<script lang="ts">
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import Plus from '@lucide/svelte/icons/plus';
  import type { Connection } from '../../core/connection.ts';
  import { computer } from '../state/computer.ts';
  import { connection } from '../state/connection.svelte.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import { siteFile } from '../state/site-file.ts';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import ConnectionCard from './ConnectionCard.svelte';
  import ConnectionDialog from './ConnectionDialog.svelte';
  import PoolCard from './PoolCard.svelte';
  import SiteFileSection from './site-file/Section.svelte';

  let dialog: { editing?: Connection } | undefined = $state.raw();

  function onsaved(name: string): void {
    if (!dialog?.editing && !connection.current) void attempt(() => connection.use(name));
    dialog = undefined;
  }
</script>

<div class="page stack">
  <header class="row wrap">
    <div class="grow">
      <h1>Connections</h1>
      <p class="muted">Where your jobs are submitted: what HTCondor calls an access point.</p>
    </div>
    <Button look="primary" icon={Plus} onclick={() => (dialog = {})}>Add a connection</Button>
  </header>

  {#if !connection.all.length}
    <Notice>
      To run jobs, add a connection. If you log in somewhere to run condor_submit, use that host and user name. If
      HTCondor is installed here, choose “This computer”.
    </Notice>
  {/if}

  <ul class="plain-list stack cards" aria-label="Connections">
    {#each connection.all as saved (saved.name)}
      <ConnectionCard {saved} onedit={() => (dialog = { editing: saved })} />
    {/each}
    <PoolCard
      icon={FlaskConical}
      name="Sample pool"
      description="Made-up machines, to try Perch. It can’t run jobs."
      inUse={!connection.current}
      onuse={() => connection.use(undefined)}
    />
  </ul>

  {#if siteFile}<SiteFileSection file={siteFile} />{/if}

  <p class="small muted">Perch {computer.version}</p>
</div>

{#if dialog}<ConnectionDialog editing={dialog.editing} {onsaved} oncancel={() => (dialog = undefined)} />{/if}

<style>
  .page {
    --gap: 20px;
    padding: 24px max(24px, (100% - 820px) / 2);
    overflow: auto;
  }
  .cards {
    --gap: 8px;
  }
</style>
