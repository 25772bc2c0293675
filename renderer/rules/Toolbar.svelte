<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import Download from '@lucide/svelte/icons/download';
  import FilePlus from '@lucide/svelte/icons/file-plus';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import MapPin from '@lucide/svelte/icons/map-pin';
  import Save from '@lucide/svelte/icons/save';
  import { onMount } from 'svelte';
  import FileBar from '../documents/FileBar.svelte';
  import { useRules } from '../documents/rules.svelte.ts';
  import { tabs } from '../documents/tabs.svelte.ts';
  import { run } from '../state/bridge.ts';
  import { connection } from '../state/connection.svelte.ts';
  import { attempt, notices } from '../state/notices.svelte.ts';
  import Button from '../ui/Button.svelte';
  import { inTurnWithDialogs } from '../ui/Dialog.svelte';
  import WarningBar from '../ui/WarningBar.svelte';
  import InstallDialog from './InstallDialog.svelte';

  const siteRules = useRules();
  let isInstalling = $state(false);
  let isReading = $state(false);
  const harm = $derived(siteRules.clashes?.find(({ isHarmful }) => isHarmful));

  onMount(() => void connection.refreshQuietly());

  async function showSteps(): Promise<void> {
    isInstalling = await siteRules.isWritten('ready to install');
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
    if (text?.trim()) await inTurnWithDialogs(async () => tabs.add('rules', { text, encoding: 'utf-8' }));
    else notices.show(`${name} reported no transforms, submit requirements or site limits.`, 'info');
  }
</script>

<FileBar label="Rules file">
  <Button look="subtle" icon={FilePlus} title="New rules" onclick={() => tabs.add('rules')}>New</Button>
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
  <Button look="subtle" icon={Copy} title="Copy the rules" onclick={() => run('copyFile')}>Copy</Button>
  <Button look="subtle" icon={MapPin} title="Where the file goes" onclick={showSteps}>Where it goes</Button>
</FileBar>
{#if harm}
  <WarningBar>
    {harm.message}
    {#snippet actions()}<Button small onclick={showSteps}>More</Button>{/snippet}
  </WarningBar>
{/if}
{#if isInstalling}<InstallDialog onclose={() => (isInstalling = false)} />{/if}
