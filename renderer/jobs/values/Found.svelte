<!-- @component What a rule finds in each case of a study, with the cases that lack it first. -->
<script lang="ts">
  import type { Preview } from '../../../core/api/values.ts';
  import { numberInWords } from '../../../core/study/values/numbers.ts';
  import { plural } from '../../../core/words.ts';

  let { preview, isStale }: { preview: Preview | undefined; isStale: boolean } = $props();

  const remarks: Record<string, string> = { failed: 'It failed. ', 'out-of-date': 'It is out of date. ' };
</script>

<p class="small" role="status">
  {#if isStale || !preview}
    <span class="muted">Reading the cases…</span>
  {:else}
    <strong class={{ 'text-warning': preview.found < preview.cases }}>
      Found in {preview.found.toLocaleString('en')} of {plural(preview.cases, 'case')}
    </strong>
    {#if preview.rows.length < preview.cases}<span class="muted">({preview.rows.length} are listed)</span>{/if}
  {/if}
</p>
<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
<div class="found card small" role="region" aria-label="In each case" tabindex="0" aria-busy={isStale}>
  <table class={{ muted: isStale }}>
    <thead class="visually-hidden"><tr><th>Case</th><th>Value</th><th>Line</th></tr></thead>
    <tbody>
      {#each preview?.rows ?? [] as { label, state, reading, submission, proc } (`${submission} ${proc}`)}
        <tr>
          <th scope="row" class="truncate" title={label}>{label}</th>
          {#if reading.value === null}
            <td colspan="2" class="text-warning">{remarks[state]}{reading.why}</td>
          {:else}
            <td class="value figures truncate">
              {typeof reading.value === 'number' ? numberInWords(reading.value) : reading.value}
            </td>
            <td class="line muted truncate" title={reading.line}>
              {remarks[state]}<span class="mono">{reading.line}</span>
            </td>
          {/if}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  .found {
    position: relative;
    flex: none;
    height: 26%;
    padding: 4px 0;
    overflow: auto;
  }
  table {
    width: 100%;
    border-collapse: collapse;
  }
  tbody th,
  td {
    padding: 2px 8px;
  }
  tbody th,
  .value {
    max-width: 180px;
    font-weight: normal;
    text-align: left;
  }
  .value {
    font-weight: 600;
    text-align: right;
  }
  .line {
    width: 100%;
    max-width: 0;
  }
</style>
