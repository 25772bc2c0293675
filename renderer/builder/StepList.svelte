<script lang="ts">
  import { analysis } from '../state/analysis.svelte.ts';
  import { draft } from '../state/draft.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import { hasMarkedField } from '../ui/field-scope.svelte.ts';
  import PageList from '../ui/PageList.svelte';
  import { stepOf, steps, type Step } from './steps.ts';

  const has = (step: Step, wanted: string): boolean =>
    (wanted === 'error' && hasMarkedField('builder', step.name)) ||
    (!draft.isBlank &&
      analysis.diagnostics.some(({ command, severity }) => severity === wanted && stepOf(command) === step));
</script>

<PageList label="Steps" pages={steps} bind:current={navigation.step} {has} />
