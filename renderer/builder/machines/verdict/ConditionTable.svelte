<!-- @component Each condition with the machines it removes. Those that the user did not write are grey. -->
<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { ConditionReport } from '../../../../core/pool/why-not/explain.ts';
  import Status from '../../../ui/Status.svelte';

  let { conditions }: { conditions: ConditionReport[] } = $props();

  const headings = { user: '', site: 'Added by the pool', appended: 'Added by HTCondor' };
</script>

<table aria-label="What the job needs">
  <thead class="small muted">
    <tr>
      <th scope="col">The job needs</th>
      <th scope="col" title="Machines that fail this condition">Removes</th>
      <th scope="col" title="Machines that meet this condition and those above it">Left</th>
    </tr>
  </thead>
  {#each Map.groupBy(conditions, ({ origin }) => origin) as [origin, rows] (origin)}
    <tbody class={{ muted: origin !== 'user' }}>
      {#if headings[origin]}<tr><th class="small" colspan="3" scope="rowgroup">{headings[origin]}</th></tr>{/if}
      {#each rows as { words, text, reason, removes, left, inConflict }, index (index)}
        <tr>
          <td>
            {words}
            {#if inConflict}<Status icon={TriangleAlert} word="in conflict" tone="danger" />{/if}
            <div class="small muted"><code>{text}</code> {reason}</div>
          </td>
          <td>{removes.toLocaleString('en')}</td>
          <td>{left.toLocaleString('en')}</td>
        </tr>
      {/each}
    </tbody>
  {/each}
</table>

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    font-size: 13px;
  }
  th,
  td {
    padding: 4px 0 4px 12px;
    text-align: right;
    white-space: nowrap;
    font-variant-numeric: tabular-nums;
  }
  th {
    font-weight: 600;
  }
  td {
    border-top: 1px solid var(--line);
  }
  tr > :first-child {
    width: 100%;
    padding-left: 0;
    text-align: left;
    white-space: normal;
  }
  code {
    display: block;
    font-size: 11px;
  }
</style>
