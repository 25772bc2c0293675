<script lang="ts">
  import Choice from '../ui/Choice.svelte';
  import { jobView } from './shared/view.svelte.ts';

  const options = [
    { value: 'table', label: 'Table' },
    { value: 'chart', label: 'Chart' },
  ] as const;
</script>

<div class="fixed compact">
  <Choice label="Show jobs as" segmented value={jobView.shownAs} {options} onvalue={(as) => (jobView.shownAs = as)} />
</div>
