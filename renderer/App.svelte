<script lang="ts">
  import { onMount } from 'svelte';
  import type { MenuCommand } from '../core/api/menu.ts';
  import Builder from './builder/Screen.svelte';
  import Guide from './guide/Guide.svelte';
  import LostConnectionBar from './settings/LostConnectionBar.svelte';
  import Prompts from './settings/Prompts.svelte';
  import CodePageDialog from './shell/CodePageDialog.svelte';
  import { handleShortcut, run } from './shell/commands.ts';
  import Notices from './shell/Notices.svelte';
  import QuestionDialog from './shell/QuestionDialog.svelte';
  import Rail from './shell/Rail.svelte';
  import StatusBar from './shell/StatusBar.svelte';
  import { analysis } from './state/analysis.svelte.ts';
  import { on, pathOf } from './state/bridge.ts';
  import { codePageQuestion } from './state/code-page.svelte.ts';
  import { computer } from './state/computer.ts';
  import { draft } from './state/draft.svelte.ts';
  import { guide } from './state/guide.svelte.ts';
  import { help } from './state/help.svelte.ts';
  import { history } from './state/history.svelte.ts';
  import { lookForChangeOnDisk, open } from './state/job-file.svelte.ts';
  import { late } from './state/late.svelte.ts';
  import { navigation, type ScreenName } from './state/navigation.svelte.ts';
  import { attempt } from './state/notices.svelte.ts';
  import { poolFile } from './state/pool-file.svelte.ts';
  import { submitting } from './state/submitting.svelte.ts';
  import { templates } from './state/templates.svelte.ts';
  import KeptPage from './ui/KeptPage.svelte';

  const DISK_CHECK_MS = 3000;
  const screenNames: ScreenName[] = ['builder', 'jobs', 'pool', 'rules', 'settings'];

  on('command', (command) => run(command as MenuCommand));
  on('openFile', (file) => attempt(() => open(file)));

  onMount(() => {
    if (computer.file) void attempt(() => open(computer.file));
    setInterval(() => document.hasFocus() && lookForChangeOnDisk(), DISK_CHECK_MS);
  });

  /** The user may have been in Explorer, an editor or a terminal. */
  function catchUp(): void {
    analysis.lookAtDiskAgain();
    void lookForChangeOnDisk();
    void history.reload();
  }

  function openDropped(event: DragEvent): void {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    if (document.querySelector('dialog[open]')) return;
    if (/\.(?:sub|submit|condor|jdl)$/i.test(file.name)) void attempt(() => open(pathOf(file)));
    else if (navigation.screen === 'rules') void attempt(async () => (await late.load()).openRules(pathOf(file)));
    else if (navigation.screen === 'pool') void attempt(() => poolFile.open(pathOf(file)));
  }
</script>

<svelte:head><title>{draft.isChanged ? '• ' : ''}{draft.name} – Perch</title></svelte:head>
<svelte:window
  onkeydowncapture={handleShortcut}
  onfocus={() => late.parts && catchUp()}
  ondragover={(event) => event.dataTransfer?.types.includes('Files') && event.preventDefault()}
  ondrop={openDropped}
/>

<div class="app">
  <Rail />
  <main>
    {#if late.parts}<late.parts.DamagedHistoryBar /><late.parts.BrokenSiteFileBar />{/if}
    <LostConnectionBar />
    {#if guide.isShown && navigation.screen === 'builder'}<Guide />{/if}
    <div class="screen">
      {#each screenNames as name (name)}
        {const Screen = $derived(name === 'builder' ? Builder : late.parts?.screens[name])}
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
  {#if templates.dialog === 'choose'}<ChooseTemplate />{:else if templates.dialog === 'save'}<SaveTemplate />{/if}
  {#if submitting.connectionWanted}<ChooseConnection onchosen={submitting.connectionWanted} />{/if}
  {#if help.isOpen}<HelpDialog onclose={() => (help.isOpen = false)} />{/if}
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
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    min-height: 0;
    overflow: auto;
  }
</style>
