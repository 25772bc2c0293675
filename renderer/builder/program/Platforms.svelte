<!-- @component One program per platform, and which of them are on disk. -->
<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import {
    forAllPlatforms,
    isPerPlatform,
    perPlatform,
    readProgram,
    readProgramPlace,
    variantsFor,
    writeProgram,
  } from '../../../core/forms/program/program.ts';
  import { resolve } from '../../../core/submit/paths.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { analyst } from '../../state/analyst.svelte.ts';
  import { perch } from '../../state/bridge.ts';
  import { computer } from '../../state/computer.ts';
  import { latestAnswer } from '../../state/latest.svelte.ts';
  import Checkbox from '../../ui/Checkbox.svelte';
  import Field from '../../ui/Field.svelte';
  import Status from '../../ui/Status.svelte';

  const draft = useJob();
  const program = $derived(readProgram(draft.doc));
  const isOn = $derived(isPerPlatform(program));
  const isSent = $derived(readProgramPlace(draft.doc) === 'sent');
  const variants = $derived(isOn ? variantsFor(program, analyst.pool?.systems ?? []) : []);
  const found = latestAnswer(async () => {
    void analyst.diskEpoch;
    const paths = variants.map((name) => [name, resolve(draft.folder, name, computer.platform)] as const);
    const { stat } = await perch.findFacts(paths.map(([, name]) => ({ kind: 'stat', name })));
    return Object.fromEntries(paths.map(([name, path]) => [name, Boolean(stat.get(path))]));
  });
  const onDisk = $derived(found.value ?? {});
</script>

<Field
  label="Platforms"
  help={isOn
    ? 'Each machine takes the file for its own OpSys and Arch. Under Machines, tick only the systems that have one.'
    : undefined}
>
  <Checkbox
    checked={isOn}
    disabled={!program}
    onvalue={(on) => draft.edit(writeProgram(draft.doc, on ? perPlatform(program) : forAllPlatforms(program)))}
  >
    I have a version of the program for each platform
  </Checkbox>
  {#if variants.length > 0}
    <ul class="plain-list stack card" aria-label="Versions of the program">
      {#each variants as name (name)}
        <li class="row">
          <code class="grow truncate" title={name}>{name}</code>
          {#if isSent && onDisk[name]}
            <Status icon={CircleCheck} word="Found" tone="good" />
          {:else if isSent && name in onDisk}
            <Status icon={CircleDashed} word="Not found" tone="muted" />
          {/if}
        </li>
      {/each}
    </ul>
  {/if}
</Field>

<style>
  ul {
    gap: 4px;
    padding: 8px 12px;
  }
</style>
