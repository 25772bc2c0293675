<!-- @component A study's name, file and note, with its buttons and its menu. -->
<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import type { ComponentProps, Snippet } from 'svelte';
  import type { Study } from '../../../core/study/study.ts';
  import { dirname } from '../../../core/submit/paths.ts';
  import { plural } from '../../../core/words.ts';
  import { save } from '../../documents/files.ts';
  import { tabs } from '../../documents/tabs.svelte.ts';
  import { perch } from '../../state/bridge.ts';
  import { computer } from '../../state/computer.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import MenuButton from '../../ui/MenuButton.svelte';
  import Whereabouts from '../left/Whereabouts.svelte';
  import { entryItems } from './actions.svelte.ts';
  import ExportDialog from './ExportDialog.svelte';
  import Note from './Note.svelte';

  interface Props {
    study: Study;
    /** At the top of its menu. */
    items?: ComponentProps<typeof MenuButton>['items'];
    children?: Snippet;
  }

  let { study, items = [], children }: Props = $props();

  const openFolder = {
    label: 'Open its folder',
    run: () => attempt(() => perch.reveal(dirname(study.file, computer.platform))),
  };
  let isExporting = $state(false);

  async function startExport(): Promise<void> {
    const draft = tabs.at(study.file);
    isExporting = !draft?.isChanged || (await save(draft));
  }
  const exporting = { label: 'Export study…', hint: 'A zip file for a colleague', run: () => attempt(startExport) };
</script>

<header class="row wrap">
  <div class="title grow">
    <h1 class="truncate" title={study.name}>{study.name}</h1>
    <p class="small muted truncate" title={study.file}>
      {study.isArchived ? 'Archived · ' : ''}{plural(study.submissions, 'submission')} · {study.file}
    </p>
  </div>
  <div class="row wrap">
    {@render children?.()}
    <MenuButton icon={Ellipsis} label="More actions" items={[...items, openFolder, exporting, ...entryItems(study)]} />
  </div>
</header>
<Note listed={study} />
{#if isExporting}<ExportDialog file={study.file} onclose={() => (isExporting = false)} />{/if}
{#key study.latest.id}<Whereabouts submission={study.latest} onlyIfMissing />{/key}

<style>
  .title {
    flex-basis: 140px;
  }
</style>
