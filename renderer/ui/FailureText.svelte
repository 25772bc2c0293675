<!-- @component What went wrong, with the outside tool's own words folded away. -->
<script lang="ts">
  let { message, detail }: { message: string; detail?: string } = $props();
</script>

{message}
{#if detail}
  <details>
    <summary class="small">Details</summary>
    <pre>{detail}</pre>
  </details>
{/if}

<style>
  pre {
    max-height: 160px;
    margin: 4px 0;
    overflow: auto;
    white-space: pre-wrap;
  }
</style>
