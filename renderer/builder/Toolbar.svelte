<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import FilePlus from '@lucide/svelte/icons/file-plus';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import History from '@lucide/svelte/icons/history';
  import LayoutTemplate from '@lucide/svelte/icons/layout-template';
  import Save from '@lucide/svelte/icons/save';
  import { basename, dirname } from '../../core/submit/paths.ts';
  import FileBar from '../documents/FileBar.svelte';
  import { open, recentFiles } from '../documents/files.ts';
  import { run } from '../state/bridge.ts';
  import { computer } from '../state/computer.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import Button from '../ui/Button.svelte';
  import MenuButton from '../ui/MenuButton.svelte';

  const templateActions = [
    { label: 'New from a template…', run: () => run('newFromTemplate') },
    { label: 'Save as template…', run: () => run('saveTemplate') },
  ];
  const recent = $derived(
    recentFiles.value.map((path) => ({
      label: basename(path, computer.platform),
      hint: dirname(path, computer.platform),
      run: () => attempt(() => open(path)),
    })),
  );
</script>

<FileBar label="Job file">
  <Button look="subtle" icon={FilePlus} title="New job (Ctrl+N)" onclick={() => run('new')}>New</Button>
  <Button look="subtle" icon={FolderOpen} title="Open a submit file (Ctrl+O)" onclick={() => run('open')}>Open</Button>
  {#if recent.length}<MenuButton look="subtle" icon={History} label="Recent files" items={recent} />{/if}
  <Button look="subtle" icon={Save} title="Save (Ctrl+S)" onclick={() => run('save')}>Save</Button>
  <Button look="subtle" icon={Copy} title="Copy the submit file" onclick={() => run('copyFile')}>Copy</Button>
  <MenuButton look="subtle" icon={LayoutTemplate} title="Templates" items={templateActions}>Templates</MenuButton>
</FileBar>
