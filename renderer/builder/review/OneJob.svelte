<!-- @component A close look at one job of the sweep: what it will see, and a try of it. -->
<script lang="ts">
  import { readWhole } from '../../../core/amounts.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Field from '../../ui/Field.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import JobFolder from './JobFolder.svelte';
  import SiteEffects from './site/SiteEffects.svelte';
  import TryOne from './TryOne.svelte';

  let { jobs }: { jobs: number } = $props();
  const { trial } = useJob();
  const index = $derived(Math.min(Math.max(trial.wantedNumber, 0), jobs - 1));
</script>

<Field label="What the job will see">
  {#snippet aside()}
    {#if jobs > 1}
      <span class="row muted">
        Job
        <span class="number">
          <TextInput
            aria-label="Job to look at"
            inputmode="numeric"
            value={String(index)}
            onvalue={(text) => (trial.wantedNumber = readWhole(text, 0, jobs - 1))}
          />
        </span>
        (0 to {jobs - 1})
      </span>
    {/if}
  {/snippet}
  <JobFolder {index} />
</Field>
<SiteEffects {index} {jobs} />
<TryOne {index} />

<style>
  .number {
    width: 84px;
  }
</style>
