<!-- @component Runs what a study has to run, from its table. -->
<script lang="ts">
  import { watchDue } from '../../state/due.svelte.ts';
  import { submitting } from '../../state/submitting.svelte.ts';
  import RunButtons from '../shared/RunButtons.svelte';
  import { runCases, unsavedJob } from './run.ts';

  /** `version` changes with the table. */
  let { file, version }: { file: string; version?: unknown } = $props();

  const due = watchDue(() => ({ file, text: unsavedJob(file)?.text, version }));
  const isBusy = $derived(submitting.isBusy || unsavedJob(file)?.sender.isBusy);
</script>

<RunButtons
  due={due.value}
  busy={isBusy ? 'Submitting…' : false}
  onrun={(which) => runCases(file, which === 'all' ? which : undefined)}
/>
