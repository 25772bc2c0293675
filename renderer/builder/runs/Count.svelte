<script lang="ts">
  import type { RunsOf } from '../../../core/forms/runs.ts';
  import CountField from './CountField.svelte';

  let { runs, onruns }: { runs: RunsOf<'count'>; onruns: (runs: RunsOf<'count'>) => void } = $props();
</script>

<CountField
  label="Number of runs"
  help="Each is a job of its own, numbered from 0. Put $(Process) in an argument or a file name to tell them apart."
  count={runs.count}
  oncount={(count) => onruns({ ...runs, count })}
/>
