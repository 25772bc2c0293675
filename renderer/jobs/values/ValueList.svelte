<!-- @component The values of the job that is being built. -->
<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import Plus from '@lucide/svelte/icons/plus';
  import { readValueRules } from '../../../core/study/values/rules.ts';
  import { pickWords } from '../../../core/study/values/value.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Field from '../../ui/Field.svelte';
  import { pickValueFor } from './picking.ts';

  const draft = useJob();
  const rules = $derived(readValueRules(draft.doc));
</script>

<Field
  label="Values for the results table"
  help={rules.length
    ? undefined
    : 'Once a job has ended, click a number in its results. Perch then reads it from every job.'}
>
  {#each rules as { name, pick, file } (name)}
    <div class="row">
      <span class="grow truncate">
        <strong>{name}</strong>
        <span class="muted">is the {pickWords[pick]} in {file === 'output' ? 'the output' : file}</span>
      </span>
      <Button look="subtle" small icon={Pencil} label="Edit {name}" onclick={() => pickValueFor(draft, name)} />
    </div>
  {/each}
  <div><Button small icon={Plus} onclick={() => pickValueFor(draft)}>Add a value…</Button></div>
</Field>
