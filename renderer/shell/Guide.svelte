<!-- @component A newcomer's way to a first job, in one line that blocks nothing. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import X from '@lucide/svelte/icons/x';
  import { tick } from 'svelte';
  import { tabs } from '../documents/tabs.svelte.ts';
  import { run } from '../state/bridge.ts';
  import { connection } from '../state/connection.svelte.ts';
  import { guide } from '../state/guide.svelte.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import { presets } from '../state/site-file.ts';
  import Button from '../ui/Button.svelte';
  import { late } from './late.svelte.ts';

  let isConnecting = $state(false);
  let list: HTMLElement | undefined = $state();
  const hasSite = $derived(guide.siteConnections.length > 0);
  const steps = $derived([
    {
      action: hasSite ? 'Log in…' : 'Set up your pool…',
      done: connection.current && `Using ${connection.current.name}`,
      run: (): void => void (isConnecting = true),
    },
    { action: 'Pick a template…', done: !tabs.job.isBlank && 'Job drafted', run: () => run('newFromTemplate') },
    { done: false },
  ]);
  const next = $derived(steps.findIndex(({ done }) => !done));
  const close = (): void => void (isConnecting = false);

  async function use(name: string): Promise<void> {
    close();
    await attempt(() => connection.use(name));
    await tick();
    list?.querySelector<HTMLElement>('[aria-current] button')?.focus();
  }
</script>

<section class="row" aria-label="Getting started">
  <strong class="welcome truncate">Welcome to {presets.name ?? 'Perch'}</strong>
  <ol bind:this={list} class="plain-list row grow">
    {#each steps as step, index (index)}
      <li class="row" aria-current={index === next ? 'step' : undefined}>
        {#if step.done}
          <span class="mark text-good" role="img" aria-label="Done"><Check size={14} /></span>
          <span class="truncate">{step.done}</span>
        {:else}
          <span class="mark" aria-hidden="true">{index + 1}</span>
          {#if step.action}
            <Button small look={index === next ? 'primary' : 'plain'} onclick={step.run}>{step.action}</Button>
          {:else}
            <span>Check the job, then press <strong>Submit</strong></span>
          {/if}
        {/if}
      </li>
    {/each}
  </ol>
  <Button small look="subtle" icon={X} label="Hide the guide" onclick={() => guide.hide()} />
</section>

{#if isConnecting && late.parts}
  {#if hasSite}
    <late.parts.LogIn onconnected={use} oncancel={close} />
  {:else}
    <late.parts.ConnectionDialog onsaved={use} oncancel={close} />
  {/if}
{/if}

<style>
  section {
    gap: 24px;
    padding: 6px 8px 6px 16px;
    border-bottom: 1px solid var(--line);
    background: var(--accent-soft);
    white-space: nowrap;
  }
  .welcome {
    max-width: 30%;
  }
  ol {
    gap: 24px;
  }
  li {
    min-width: 0;
  }
  .mark {
    display: grid;
    flex: none;
    place-items: center;
    width: 20px;
    height: 20px;
    border: 1px solid;
    border-radius: 50%;
    font-size: 12px;
    line-height: 1;
  }
  @media (forced-colors: active) {
    li[aria-current] {
      outline: 2px solid Highlight;
      outline-offset: 2px;
    }
  }
  @media (width < 1000px) {
    section {
      padding-block: 2px;
    }
    .welcome {
      max-width: 45%;
    }
    li:not([aria-current]) {
      display: none;
    }
  }
</style>
