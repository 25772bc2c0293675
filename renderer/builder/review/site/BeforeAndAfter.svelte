<!-- @component A job's attributes as written, and as the scheduler keeps them. -->
<script lang="ts">
  import { addedAround, type AttributeRow } from '../../../../core/pool/site/queued-job.ts';
  import Checkbox from '../../../ui/Checkbox.svelte';

  let { attributes }: { attributes: AttributeRow[] } = $props();

  let showsAll = $state(false);
  const rows = $derived(attributes.filter(({ before, after }) => showsAll || before !== after));
</script>

{#if rows.length}
  <table class="small card" aria-label="The job before and after">
    <thead class="muted">
      <tr><th scope="col">Attribute</th><th scope="col">Before</th><th scope="col">After</th></tr>
    </thead>
    <tbody>
      {#each rows as row (row.name)}
        {const { name, before, after } = $derived(row)}
        {const added = $derived(addedAround(row))}
        <tr>
          <th scope="row">{name}</th>
          <td class={[before === undefined ? 'muted' : 'mono']}>{before ?? 'not set'}</td>
          <td class="mono">
            {#if before === after}
              <span class="muted">the same</span>
            {:else if added}
              {#if added.start}<ins>{added.start}</ins>{/if}
              <span class="muted">as before</span>
              {#if added.end}<ins>{added.end}</ins>{/if}
            {:else}
              <ins>{after}</ins>
            {/if}
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
{:else}
  <p class="muted">The job goes into the queue as it is written.</p>
{/if}
<Checkbox checked={showsAll} onvalue={(isOn) => (showsAll = isOn)}>Show every attribute</Checkbox>

<style>
  table {
    width: 100%;
    table-layout: fixed;
  }
  th,
  td {
    padding: 5px 10px;
    overflow-wrap: anywhere;
  }
  thead th:first-child {
    width: 24%;
  }
  tbody :is(th, td) {
    border-top: 1px solid var(--line);
  }
  td span {
    font-family: var(--font);
  }
  ins {
    background: var(--accent-soft);
    color: var(--accent);
    text-decoration: none;
  }
</style>
