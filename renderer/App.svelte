<script lang="ts">
  import { onMount } from 'svelte';
  import { isZip } from '../core/api/archive.ts';
  import type { MenuCommand } from '../core/api/menu.ts';
  import Builder from './builder/Screen.svelte';
  import { lookForChangeOnDisk, openAll } from './documents/files.ts';
  import { kindOfFile } from './documents/names.ts';
  import TabPanel from './documents/TabPanel.svelte';
  import { tabs } from './documents/tabs.svelte.ts';
  import TabStrip from './documents/TabStrip.svelte';
  import LostConnectionBar from './settings/LostConnectionBar.svelte';
  import Prompts from './settings/Prompts.svelte';
  import CodePageDialog from './shell/CodePageDialog.svelte';
  import { carryOut, handleShortcut } from './shell/commands.ts';
  import Guide from './shell/Guide.svelte';
  import { late } from './shell/late.svelte.ts';
  import Notices from './shell/Notices.svelte';
  import QuestionDialog from './shell/QuestionDialog.svelte';
  import Rail from './shell/Rail.svelte';
  import StatusBar from './shell/StatusBar.svelte';
  import { analyst } from './state/analyst.svelte.ts';
  import { on, pathOf } from './state/bridge.ts';
  import { computer } from './state/computer.ts';
  import { connection } from './state/connection.svelte.ts';
  import { dropped } from './state/dropped.svelte.ts';
  import { guide } from './state/guide.svelte.ts';
  import { history } from './state/history.svelte.ts';
  import { closeDialog, navigation } from './state/navigation.svelte.ts';
  import { attempt } from './state/notices.svelte.ts';
  import { poolFile } from './state/pool-file.svelte.ts';
  import { codePageQuestion } from './state/text-files.svelte.ts';
  import { isDialogOpen } from './ui/Dialog.svelte';
  import { provideAttempt } from './ui/failures.ts';
  import { fieldInUse } from './ui/field-scope.svelte.ts';
  import KeptPage from './ui/KeptPage.svelte';

  const titled = $derived(tabs.shown ?? tabs.job);

  provideAttempt(attempt);
  on('command', (command) => carryOut(command as MenuCommand));
  on('openFiles', (paths) => void openAll(paths));
  onMount(() => void openAll(computer.files));

  /** The user may have been in Explorer, an editor or a terminal. */
  function catchUp(): void {
    analyst.lookAtDiskAgain();
    void lookForChangeOnDisk();
    void history.reload();
  }

  function openDropped(event: DragEvent): void {
    const paths = [...(event.dataTransfer?.files ?? [])].map(pathOf);
    if (!paths[0]) return;
    event.preventDefault();
    if (isDialogOpen()) return;
    const documents = paths.filter(kindOfFile);
    const openAsRules = (others: string[]): Promise<void> => openAll(others, 'rules');
    const openAsPool = ([first]: string[]): Promise<void> => attempt(() => poolFile.open(first!));
    const { screen } = navigation;
    if (documents.length) void openAsRules(screen === 'rules' ? paths : documents);
    else
      void dropped.take(
        paths,
        screen === 'rules' ? openAsRules : screen === 'pool' ? openAsPool : paths.every(isZip) ? openAll : undefined,
      );
  }
</script>

<svelte:head><title>{titled.isUnsaved ? '• ' : ''}{titled.name} – Perch</title></svelte:head>
<svelte:window
  onkeydowncapture={handleShortcut}
  onbeforeunload={() => fieldInUse()?.commit()}
  onfocus={() => late.parts && catchUp()}
  ondragover={(event) => event.dataTransfer?.types.includes('Files') && event.preventDefault()}
  ondrop={openDropped}
/>

<div class="app">
  <Rail />
  <main>
    {#if late.parts}<late.parts.DamagedHistoryBar /><late.parts.BrokenSiteFileBar />{/if}
    <LostConnectionBar />
    {#if tabs.shown}<TabStrip />{/if}
    {#if guide.isShown && navigation.screen === 'builder'}<Guide />{/if}
    <div class="screen fill">
      {#each tabs.all as draft (draft.id)}
        <TabPanel {draft}>
          {#if draft.kind === 'job'}<Builder late={late.parts?.builder} />{:else if late.parts}<late.parts.Rules />{/if}
        </TabPanel>
      {/each}
      {#each ['jobs', 'pool', 'settings'] as const as name (name)}
        {const Screen = $derived(late.parts?.screens[name])}
        <KeptPage {name} isShown={navigation.screen === name} onshow={() => (navigation.screen = name)}>
          <Screen />
        </KeptPage>
      {/each}
    </div>
  </main>
  <StatusBar />
</div>
<Notices />
{#if late.parts}
  {const { ChooseConnection, ChooseTemplate, HelpDialog, SaveTemplate } = late.parts}
  {#if navigation.dialog === 'chooseTemplate'}<ChooseTemplate />{/if}
  {#if navigation.dialog === 'saveTemplate'}<SaveTemplate />{/if}
  {#if navigation.dialog === 'help'}<HelpDialog onclose={closeDialog} />{/if}
  {#if navigation.exporting}
    <late.parts.ExportStudy file={navigation.exporting} onclose={() => (navigation.exporting = undefined)} />
  {/if}
  {#if dropped.files.length}<late.parts.OriginDialog />{/if}
  {#if connection.choice.open}<ChooseConnection onchosen={connection.choice.open.reply} />{/if}
{/if}
{#each codePageQuestion.open ? [codePageQuestion.open] : [] as wanted (wanted)}<CodePageDialog {wanted} />{/each}
<QuestionDialog />
<Prompts />

<style>
  .app {
    display: grid;
    grid-template: minmax(0, 1fr) auto / auto minmax(0, 1fr);
    height: 100%;
  }
  main {
    display: flex;
    flex-direction: column;
    overflow: hidden;
    border: solid var(--line);
    border-width: 1px 0 1px 1px;
    border-radius: var(--radius-large) 0 0 var(--radius-large);
    background: var(--surface);
  }
  .screen {
    flex: 1;
    min-height: 0;
    overflow: auto;
  }
</style>
