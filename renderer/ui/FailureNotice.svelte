<!-- @component What went wrong, in place, for where a notice in the corner would lie behind a dialog. -->
<script lang="ts">
  import type { Failure } from '../../core/errors.ts';
  import FailureText from './FailureText.svelte';
  import Notice from './Notice.svelte';

  let { failure }: { failure: Failure | undefined } = $props();
</script>

{#if failure && failure.code !== 'cancelled'}
  <div role="alert" {@attach (element) => element.scrollIntoView({ block: 'nearest' })}>
    <Notice tone="error"><FailureText message={failure.message} detail={failure.detail} /></Notice>
  </div>
{/if}
