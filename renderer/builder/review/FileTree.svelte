<script lang="ts">
  import File from '@lucide/svelte/icons/file';
  import Folder from '@lucide/svelte/icons/folder';
  import type { FolderEntry } from '../../../core/study/trial/result.ts';
  import { plural, sizeInWords } from '../../../core/words.ts';

  interface Props {
    label: string;
    entries: FolderEntry[];
    /** Shows whole paths, for files listed without their folders. */
    flat?: boolean;
  }

  let { label, entries, flat = false }: Props = $props();
  const MOST_SHOWN = 500;
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<ul class="plain-list" aria-label={label} tabindex="0">
  {#each entries.slice(0, MOST_SHOWN) as { path, kind, bytes } (path)}
    {const names = $derived(flat ? [path] : path.split('/'))}
    {const Glyph = $derived(kind === 'folder' ? Folder : File)}
    <li class="row" style:padding-left="{(names.length - 1) * 20}px">
      <Glyph size={14} color={kind === 'folder' ? 'var(--accent)' : 'var(--muted)'} />
      <span class="grow truncate" title={path}>{names.at(-1)}</span>
      <span class="muted small">{sizeInWords(bytes)}</span>
    </li>
  {/each}
  {#if entries.length > MOST_SHOWN}<li class="muted">and {plural(entries.length - MOST_SHOWN, 'more', 'more')}</li>{/if}
</ul>

<style>
  ul {
    max-height: 170px;
    overflow-y: auto;
  }
  li {
    min-height: 24px;
  }
</style>
