<!-- @component The bar above a text and its forms: the buttons of every document and of its kind, then undo, redo and the file's name. -->
<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import FilePlus from '@lucide/svelte/icons/file-plus';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import Redo from '@lucide/svelte/icons/redo-2';
  import Save from '@lucide/svelte/icons/save';
  import Undo from '@lucide/svelte/icons/undo-2';
  import type { Snippet } from 'svelte';
  import { run } from '../state/bridge.ts';
  import Button from '../ui/Button.svelte';
  import Choice from '../ui/Choice.svelte';
  import { useDocument } from './document.svelte.ts';
  import { tabs } from './tabs.svelte.ts';

  interface Props {
    label: string;
    /** What a document of this kind is called in the buttons' tips. */
    noun: string;
    /** Further ways to open one. */
    sources: Snippet;
    children: Snippet;
  }

  let { label, noun, sources, children }: Props = $props();

  const file = useDocument();
  const { model } = file;
  const sides = [
    { value: 'forms', label: 'Forms' },
    { value: 'text', label: 'Text' },
  ] as const;
</script>

<div class="toolbar row wrap" role="group" aria-label={label} data-pane>
  <Button look="subtle" icon={FilePlus} title="New {noun}" onclick={() => tabs.add(file.kind)}>New</Button>
  <Button look="subtle" icon={FolderOpen} title="Open a {noun} (Ctrl+O)" onclick={() => run('open')}>Open</Button>
  {@render sources()}
  <Button look="subtle" icon={Save} title="Save (Ctrl+S)" onclick={() => run('save')}>Save</Button>
  <Button look="subtle" icon={Copy} title="Copy the {noun}" onclick={() => run('copyFile')}>Copy</Button>
  {@render children()}
  <span class="rule"></span>
  <Button look="subtle" icon={Undo} label="Undo" disabled={!model.canUndo} onclick={() => run('undo')} />
  <Button look="subtle" icon={Redo} label="Redo" disabled={!model.canRedo} onclick={() => run('redo')} />
  <span class="file grow truncate" title={file.path}>
    <b>{file.name}</b>
    <span class="muted small">{file.isUnsaved ? 'not saved' : ''}</span>
  </span>
  <div class="switch">
    <Choice label="Show" segmented value={model.side} options={sides} onvalue={(side) => (model.side = side)} />
  </div>
</div>

<style>
  .toolbar {
    gap: 0;
    padding: 5px 14px 5px 6px;
    border-bottom: 1px solid var(--line);
  }
  .rule {
    height: 20px;
    margin: 0 6px;
    border-left: 1px solid var(--line);
  }
  .file {
    flex-basis: 0;
    text-align: right;
  }
  .switch {
    display: none;
  }
  /* As in SplitPanes. The buttons keep their names for a screen reader. */
  @media (max-width: 800px) {
    .toolbar {
      padding: 2px 6px;
    }
    .toolbar > :global(button.subtle) {
      gap: 0;
      width: var(--control-height);
      padding: 0;
      font-size: 0;
    }
    .switch {
      display: block;
      margin-left: 12px;
    }
  }
</style>
