<script lang="ts">
  import { programValue } from '../../../core/builders/command-line-edits.ts';
  import { typedPath } from '../../../core/builders/field-text.ts';
  import {
    isPerPlatform,
    isPlaceInDoubt,
    looksInstalled,
    perPlatform,
    readProgram,
    readProgramPlace,
    writeProgramPlace,
    type ProgramPlace,
  } from '../../../core/builders/program.ts';
  import { literal } from '../../../core/submit/literal.ts';
  import { isAbsolute } from '../../../core/submit/paths.ts';
  import { pathOf } from '../../state/bridge.ts';
  import { draft } from '../../state/draft.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Choice from '../../ui/Choice.svelte';
  import DropZone from '../../ui/DropZone.svelte';
  import Notice from '../../ui/Notice.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import CommandField from '../CommandField.svelte';
  import ColumnMenu from '../fields/ColumnMenu.svelte';
  import { home, pick, settleBeside } from '../fields/picking.ts';
  import Reading from '../fields/Reading.svelte';
  import { places } from './places.ts';

  const id = $props.id();
  const program = $derived(readProgram(draft.doc));
  const place = $derived(readProgramPlace(draft.doc));
  const isInDoubt = $derived(isPlaceInDoubt(draft.doc));

  function use([path]: string[]): void {
    if (!path) return;
    if (place !== 'installed' && !looksInstalled(path)) settleBeside(path);
    const picked = place === 'installed' ? literal(path) : programValue(path, home());
    draft.set({ executable: isPerPlatform(program) ? perPlatform(picked) : picked });
  }
</script>

<CommandField label="Program" {id} commands={['executable', 'transfer_executable']}>
  <DropZone onfiles={(files) => use(files.map(pathOf))}>
    <div class="row">
      <TextInput
        {id}
        mono
        spellcheck="false"
        placeholder="A program or a script"
        value={program}
        onvalue={(text) => draft.set({ executable: typedPath(text) })}
      />
      <ColumnMenu field="the program" onmacro={(macro) => draft.set({ executable: macro })} />
      <Button aria-label="Browse for the program" onclick={() => pick('Choose the program', 'file', use)}>
        Browse…
      </Button>
    </div>
  </DropZone>
  {#if isInDoubt}
    <Notice>
      This looks like an installed program, which seldom runs without the files around it. Do the machines have it too?
    </Notice>
  {/if}
  <Reading
    commands={['transfer_executable']}
    value={place}
    write={(chosen: ProgramPlace) => writeProgramPlace(draft.doc, chosen)}
  >
    {#snippet children(chosen, change)}
      <Choice label="Where the program is" options={places} value={isInDoubt ? undefined : chosen} onvalue={change} />
    {/snippet}
  </Reading>
  {#if place === 'installed' && program && !isAbsolute(program) && !program.startsWith('$')}
    <p class="small muted">Give its full path on the machines, such as C:\Apps\solve.exe or /usr/bin/python3.</p>
  {/if}
</CommandField>
