<!-- @component One of the draft's diagnostics. -->
<script lang="ts">
  import type { Diagnostic } from '../../core/diagnostic.ts';
  import ProblemNotice from '../editor/ProblemNotice.svelte';
  import { analysis } from '../state/analysis.svelte.ts';
  import { draft } from '../state/draft.svelte.ts';

  let { diagnostic, withLine = false }: { diagnostic: Diagnostic; withLine?: boolean } = $props();
</script>

<ProblemNotice {diagnostic} model={draft.model} doc={draft.doc} isCurrent={analysis.isCurrent} {withLine} />
