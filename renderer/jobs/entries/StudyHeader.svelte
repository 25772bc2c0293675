<!-- @component A study's name, file and note, with its buttons and its menu. -->
<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import type { Snippet } from 'svelte';
  import type { Study } from '../../../core/study/study.ts';
  import { dirname } from '../../../core/submit/paths.ts';
  import { plural } from '../../../core/words.ts';
  import { tabs } from '../../documents/tabs.svelte.ts';
  import { perch, run } from '../../state/bridge.ts';
  import { computer } from '../../state/computer.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import MenuButton from '../../ui/MenuButton.svelte';
  import Whereabouts from '../left/Whereabouts.svelte';
  import { entryItems } from './actions.svelte.ts';
  import Note from './Note.svelte';

  let { study, children }: { study: Study; children: Snippet } = $props();

  const facts = $derived([
    study.isArchived && 'Archived',
    tabs.at(study.file)?.isChanged && 'With unsaved changes',
    plural(study.submissions, 'submission'),
    study.file,
  ]);
  const openFolder = {
    label: 'Open its folder',
    run: () => attempt(() => perch.reveal(dirname(study.file, computer.platform))),
  };
  const exporting = { label: 'Export study…', hint: 'A zip file for a colleague', run: () => run('exportStudy') };
</script>

<header class="row wrap">
  <div class="title grow">
    <h1 class="truncate" title={study.name}>{study.name}</h1>
    <p class="small muted truncate" title={study.file}>
      {facts.filter(Boolean).join(' · ')}
    </p>
  </div>
  <div class="row wrap">
    {@render children()}
    <MenuButton icon={Ellipsis} label="More actions" items={[openFolder, exporting, ...entryItems(study)]} />
  </div>
</header>
<Note listed={study} />
{#key study.latest.id}<Whereabouts submission={study.latest} onlyIfMissing />{/key}

<style>
  .title {
    flex-basis: 140px;
  }
</style>
