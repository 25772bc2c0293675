<script lang="ts">
  import History from '@lucide/svelte/icons/history';
  import LayoutTemplate from '@lucide/svelte/icons/layout-template';
  import { basename, dirname } from '../../core/submit/paths.ts';
  import FileBar from '../documents/FileBar.svelte';
  import { open, recentFiles } from '../documents/files.ts';
  import { run } from '../state/bridge.ts';
  import { computer } from '../state/computer.ts';
  import { attempt } from '../state/notices.svelte.ts';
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

<FileBar label="Job file" noun="submit file">
  {#snippet sources()}
    {#if recent.length}<MenuButton look="subtle" icon={History} label="Recent files" items={recent} />{/if}
  {/snippet}
  <MenuButton look="subtle" icon={LayoutTemplate} title="Templates" items={templateActions}>Templates</MenuButton>
</FileBar>
