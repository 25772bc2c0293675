<script lang="ts">
  import CircleHelp from '@lucide/svelte/icons/circle-question-mark';
  import FilePen from '@lucide/svelte/icons/file-pen-line';
  import ListChecks from '@lucide/svelte/icons/list-checks';
  import Server from '@lucide/svelte/icons/server';
  import Settings from '@lucide/svelte/icons/settings';
  import Signpost from '@lucide/svelte/icons/signpost';
  import logo from '../../resources/icon.svg';
  import { tabs } from '../documents/tabs.svelte.ts';
  import { run } from '../state/bridge.ts';
  import { history } from '../state/history.svelte.ts';
  import { navigation, type ScreenName } from '../state/navigation.svelte.ts';
  import type { Icon } from '../ui/icon.ts';

  const screens: Record<ScreenName, { label: string; icon: Icon }> = {
    builder: { label: 'Build', icon: FilePen },
    jobs: { label: 'Jobs', icon: ListChecks },
    pool: { label: 'Pool', icon: Server },
    rules: { label: 'Pool rules', icon: Signpost },
    settings: { label: 'Settings', icon: Settings },
  };

  const compact = new Intl.NumberFormat('en', { notation: 'compact' });
</script>

<nav aria-label="Screens" data-pane>
  <img src={logo} alt="Perch" width="32" height="32" />
  {#each Object.entries(screens) as [name, { label, icon: Glyph }] (name)}
    <button
      class={name}
      title={label}
      aria-label={label}
      aria-current={navigation.screen === name ? 'page' : undefined}
      onclick={() => tabs.showScreen(name as ScreenName)}
    >
      <Glyph size={20} />
      <span class="label">{label}</span>
      {#if name === 'jobs' && history.activeJobs}<span class="badge">{compact.format(history.activeJobs)}</span>{/if}
    </button>
  {/each}
  <button title="Help (F1)" aria-label="Help" aria-haspopup="dialog" onclick={() => run('help')}>
    <CircleHelp size={20} />
    <span class="label">Help</span>
  </button>
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    grid-row: 1 / 3;
    align-items: center;
    gap: 4px;
    padding: 8px 4px;
  }
  img {
    margin: 2px 0 10px;
  }
  button {
    position: relative;
    display: grid;
    gap: 2px;
    place-items: center;
    width: 66px;
    padding: 9px 0 6px;
    border: 0;
    border-radius: 6px;
    background: none;
    color: var(--muted);
    font-size: 11px;
    line-height: 16px;
  }
  button:hover {
    background: var(--hover);
  }
  button[aria-current] {
    background: var(--card);
    color: var(--accent);
  }
  button[aria-current]::before {
    position: absolute;
    inset: 28% auto 28% 0;
    border-left: 3px solid;
    border-radius: 2px;
    content: '';
  }
  .settings {
    margin-top: auto;
  }
  .badge {
    position: absolute;
    top: 3px;
    left: 34px;
    min-width: 16px;
    padding: 0 4px;
    border-radius: 8px;
    background: var(--accent);
    color: var(--on-accent);
    font-size: 10px;
    font-weight: 600;
  }
  @media (max-height: 480px), (max-width: 800px) {
    button {
      width: 38px;
      padding: 8px 0;
    }
    .label {
      display: none;
    }
    .badge {
      left: 20px;
    }
  }
</style>
