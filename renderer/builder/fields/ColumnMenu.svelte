<!-- @component Offers a sweep's columns as the whole value of a field. Without columns it is not there. -->
<script lang="ts">
  import Braces from '@lucide/svelte/icons/braces';
  import { columnMacros } from '../../../core/forms/runs.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import MenuButton from '../../ui/MenuButton.svelte';

  let { field, onmacro }: { field: string; onmacro: (macro: string) => void } = $props();
  const draft = useJob();
  const items = $derived(
    columnMacros(draft.doc).map(({ macro, label }) => ({ label, hint: macro, run: () => onmacro(macro) })),
  );
</script>

{#if items.length > 0}<MenuButton look="subtle" small icon={Braces} label="Take {field} from a column" {items} />{/if}
