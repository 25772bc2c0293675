<!-- @component What a program printed, kept at its end. -->
<script lang="ts">
  let { label, text }: { label: string; text: string } = $props();

  function keepAtEnd(element: HTMLElement): void {
    if (text) element.scrollTop = element.scrollHeight;
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<pre class="mono" role="log" aria-label={label} tabindex="0" {@attach keepAtEnd}>{text.trimEnd()}</pre>

<style>
  pre {
    max-height: 130px;
    padding: 8px 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--backdrop);
    overflow: auto;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
