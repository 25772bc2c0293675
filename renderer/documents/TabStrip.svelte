<!-- @component The open documents, side by side. Those that don't fit scroll, and are all in the menu at the end. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import FilePen from '@lucide/svelte/icons/file-pen-line';
  import Plus from '@lucide/svelte/icons/plus';
  import Signpost from '@lucide/svelte/icons/signpost';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import X from '@lucide/svelte/icons/x';
  import { tick } from 'svelte';
  import { run } from '../state/bridge.ts';
  import { tellingFolder } from '../../core/study/study.ts';
  import { computer } from '../state/computer.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import Button from '../ui/Button.svelte';
  import MenuButton from '../ui/MenuButton.svelte';
  import type { Document } from './document.svelte.ts';
  import { close } from './files.ts';
  import { tabs } from './tabs.svelte.ts';

  const icons = { job: FilePen, rules: Signpost };
  const paths = $derived(tabs.all.flatMap(({ path }) => path ?? []));
  const items = $derived([
    ...tabs.all.map((draft) => ({
      label: `${draft.isUnsaved ? '• ' : ''}${draft.name}`,
      hint: draft.path && draft.folder,
      run: () => tabs.show(draft),
    })),
    { label: 'Close the other tabs', run: () => run('closeOtherTabs') },
  ]);
  let list: HTMLElement;
  let width = $state(0);
  let dragged: Document | undefined;
  let wasShown = tabs.shown;

  const shownTab = (): HTMLElement | null => list.querySelector('[aria-selected=true]');

  $effect(() => {
    void [tabs.shown, tabs.all, width];
    shownTab()?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  });
  // The focus would be lost with the page that held it, and the next key must not go to a field of that page.
  $effect(() => {
    if (tabs.shown === wasShown) return;
    wasShown = tabs.shown;
    void tick().then(() => {
      const focused = document.activeElement;
      if (focused === document.body || !focused?.checkVisibility() || list?.contains(focused)) shownTab()?.focus();
    });
  });

  function onkeydown(event: KeyboardEvent, draft: Document): void {
    const action = {
      ArrowLeft: () => tabs.showNext(-1),
      ArrowRight: () => tabs.showNext(1),
      Home: () => tabs.show(tabs.all[0]!),
      End: () => tabs.show(tabs.all.at(-1)!),
      Delete: () => close(draft),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    void attempt<unknown>(action);
  }

  function onclick({ button, target }: MouseEvent, draft: Document): void {
    if (button === 1 || (button === 0 && (target as Element).closest('.close'))) void attempt(() => close(draft));
    else if (button === 0) tabs.show(draft);
  }
</script>

<div class="strip row" data-pane>
  <div
    bind:this={list}
    bind:clientWidth={width}
    role="tablist"
    aria-label="Open files"
    onwheel={({ deltaY }) => (list.scrollLeft += deltaY)}
  >
    {#each tabs.all as draft, place (draft.id)}
      {const isShown = $derived(draft === tabs.shown)}
      {const folder = $derived(draft.path && tellingFolder(draft.path, paths, computer.platform))}
      {const Glyph = $derived(icons[draft.kind])}
      <div
        id="tab-{draft.id}"
        class="tab row"
        role="tab"
        title={draft.path}
        aria-selected={isShown}
        aria-controls={isShown ? `panel-${draft.id}` : undefined}
        aria-keyshortcuts="Delete"
        tabindex={isShown ? 0 : -1}
        draggable="true"
        onclick={(event) => onclick(event, draft)}
        onauxclick={(event) => onclick(event, draft)}
        onmousedown={(event) => event.button === 1 && event.preventDefault()}
        onkeydown={(event) => onkeydown(event, draft)}
        ondragstart={() => (dragged = draft)}
        ondragend={() => (dragged = undefined)}
        ondragover={(event) => dragged && event.preventDefault()}
        ondrop={() => dragged && tabs.move(dragged, place)}
      >
        {#if draft.changedOnDisk}
          <span class="row text-warning" role="img" aria-label="Changed on disk:"><TriangleAlert size={14} /></span>
        {:else}
          <Glyph size={14} />
        {/if}
        <span class="name truncate">{draft.name}</span>
        {#if folder}<span class="folder small muted truncate">{folder}</span>{/if}
        {#if draft.isUnsaved}<span class="visually-hidden">(not saved)</span>{/if}
        <!-- A tab may hold no button. The keyboard has Delete and Ctrl+W. -->
        <span class={['close', { unsaved: draft.isUnsaved }]} title="Close (Ctrl+W)" aria-hidden="true">
          <X size={14} />
        </span>
      </div>
    {/each}
  </div>
  <Button look="subtle" small icon={Plus} label="New tab" onclick={() => tabs.add(tabs.shown!.kind)} />
  <span class="grow"></span>
  {#if tabs.all.length > 1}<MenuButton look="subtle" small icon={ChevronDown} label="All tabs" {items} />{/if}
</div>

<style>
  .strip {
    flex: none;
    gap: 4px;
    padding-right: 8px;
    background: var(--backdrop);
    box-shadow: inset 0 -1px var(--line);
  }
  [role='tablist'] {
    display: flex;
    overflow-x: auto;
    scroll-padding-inline: 40px;
    scrollbar-width: none;
  }
  .tab {
    position: relative;
    flex: none;
    gap: 6px;
    max-width: 260px;
    height: 32px;
    padding: 0 4px 0 12px;
    border-right: 1px solid var(--line);
    outline-offset: -2px;
    color: var(--muted);
    font-size: 13px;
    user-select: none;
  }
  .tab:hover,
  .close:hover {
    background: var(--hover);
  }
  .tab[aria-selected='true'] {
    background: var(--surface);
    color: var(--text);
  }
  .tab[aria-selected='true']::before {
    position: absolute;
    inset: 0 0 auto;
    border-bottom: 2px solid var(--accent);
    content: '';
  }
  .folder {
    flex: none;
    max-width: 100px;
  }
  .close {
    display: grid;
    flex: none;
    place-items: center;
    width: 22px;
    height: 22px;
    border-radius: var(--radius);
  }
  .unsaved:not(:hover) :global(svg) {
    display: none;
  }
  .unsaved:not(:hover)::before {
    border: 4px solid;
    border-radius: 50%;
    content: '';
  }
  @media (max-height: 480px) {
    .tab {
      height: 24px;
    }
  }
</style>
