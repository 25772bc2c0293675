<script lang="ts">
  import type { RunsOf } from '../../../core/builders/runs.ts';
  import CountField from './CountField.svelte';
  import LinesField from './LinesField.svelte';

  let { runs, onruns }: { runs: RunsOf<'names'>; onruns: (runs: RunsOf<'names'>) => void } = $props();
</script>

<LinesField
  label="Names"
  placeholder="wing&#10;tail&#10;fin"
  help="One to a line; a column pasted from Excel works. Put $({runs.variable}) in an argument or a file name to use it."
  lines={runs.names}
  onlines={(names) => onruns({ ...runs, names })}
/>
<CountField label="Runs of each" count={runs.count} oncount={(count) => onruns({ ...runs, count })} />
