<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import Download from '@lucide/svelte/icons/download';
  import FilePlus from '@lucide/svelte/icons/file-plus';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import MapPin from '@lucide/svelte/icons/map-pin';
  import Save from '@lucide/svelte/icons/save';
  import { onMount } from 'svelte';
  import FileBar from '../editor/FileBar.svelte';
  import { run } from '../shell/commands.ts';
  import { connection } from '../state/connection.svelte.ts';
  import { fieldsAreWritten } from '../state/marked-fields.ts';
  import { attempt, notices } from '../state/notices.svelte.ts';
  import { copyRules, startRules } from '../state/rules-file.ts';
  import { siteRules } from '../state/site-rules.svelte.ts';
  import Button from '../ui/Button.svelte';
  import WarningBar from '../ui/WarningBar.svelte';
  import InstallDialog from './InstallDialog.svelte';

  let isInstalling = $state(false);
  let isReading = $state(false);
  const harm = $derived(siteRules.clashes?.find(({ isHarmful }) => isHarmful));

  onMount(() => void connection.refreshQuietly());

  function showSteps(): void {
    isInstalling = fieldsAreWritten('rules', 'ready to install');
  }

  async function startFromPool(): Promise<void> {
    const name = connection.current?.name;
    if (!name) return notices.show('Connect to a pool in Settings first, or open its configuration file.', 'info');
    const before = connection.snapshot;
    isReading = true;
    await connection.refresh().finally(() => (isReading = false));
    // A refresh that failed has said why, and old rules are no place to start.
    if (connection.snapshot === before) return;
    const text = connection.snapshot?.submitter.siteRules;
    if (text?.trim()) await startRules({ text });
    else notices.show(`${name} reported no transforms, submit requirements or site limits.`, 'info');
  }
</script>

<div>
  <FileBar label="Rules file" file={siteRules}>
    <Button look="subtle" icon={FilePlus} title="New rules" onclick={() => attempt(() => startRules())}>New</Button>
    <Button look="subtle" icon={FolderOpen} title="Open a rules file (Ctrl+O)" onclick={() => run('open')}>Open</Button>
    <Button
      look="subtle"
      icon={Download}
      title="Start from the rules that the connected pool has now"
      disabled={isReading}
      onclick={() => attempt(startFromPool)}
    >
      From the pool
    </Button>
    <Button look="subtle" icon={Save} title="Save (Ctrl+S)" onclick={() => run('save')}>Save</Button>
    <Button look="subtle" icon={Copy} title="Copy the rules" onclick={() => attempt(copyRules)}>Copy</Button>
    <Button look="subtle" icon={MapPin} title="Where the file goes" onclick={showSteps}>Where it goes</Button>
  </FileBar>
  {#if harm}
    <WarningBar>
      {harm.message}
      {#snippet actions()}<Button small onclick={showSteps}>More</Button>{/snippet}
    </WarningBar>
  {/if}
</div>
{#if isInstalling}<InstallDialog onclose={() => (isInstalling = false)} />{/if}
