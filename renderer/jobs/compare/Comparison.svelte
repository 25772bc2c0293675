<!-- @component How two runs differ: in their rows and values, in what they were made from, and in their files. -->
<script lang="ts">
  import { changeInWords, type Comparison } from '../../../core/study/provenance/two-runs.ts';
  import type { Run } from '../../../core/study/standing.ts';
  import { readNumber } from '../../../core/study/values/numbers.ts';
  import { perch } from '../../state/bridge.ts';
  import { latestAnswer } from '../../state/latest.svelte.ts';
  import Select from '../../ui/Select.svelte';
  import Status from '../../ui/Status.svelte';
  import { ranInWords } from '../shared/run-words.ts';
  import { jobLooks } from '../shared/states.ts';
  import TextChanges from './TextChanges.svelte';

  let { runs, comparison }: { runs: [Run, Run]; comparison: Comparison } = $props();

  const id = $props.id();
  const { sides, values, changes, text, files } = $derived(comparison);
  const rows = $derived(sides.map(({ row }) => new Map(row)));
  const columns = $derived([...new Set(rows.flatMap((row) => [...row.keys()]))]);
  const decks = $derived(files.filter(({ isDeck }) => isDeck));
  const results = $derived(files.filter(({ isDeck }) => !isDeck));
  const asValue = (cell: string | undefined): number | string | null =>
    cell === undefined ? null : (readNumber(cell) ?? cell);

  let chosen = $state(0);
  const deckDifferences = latestAnswer(() =>
    Promise.all(decks.map(({ names }) => perch.compareFiles({ runs, names }))),
  );
  const result = latestAnswer(async () => {
    const pair = results[chosen];
    return pair && { label: pair.label, difference: await perch.compareFiles({ runs, names: pair.names }) };
  });
</script>

{#snippet line(name: string, cells: (string | number | null | undefined)[], change = '', whys: string[] = [])}
  <tr class={{ differs: change }}>
    <th scope="row">{name}</th>
    {#each cells as cell, side (side)}<td>{cell}<span class="muted">{whys[side]}</span></td>{/each}
    <td>{change}</td>
  </tr>
{/snippet}

<table class="card figures" aria-label="The two runs">
  <thead>
    <tr>
      <td></td>
      {#each sides as { job, submission }, side (side)}
        <th scope="col">
          {side ? 'B' : 'A'}: {job.label}
          <div class="small muted">Submission {submission} <Status {...jobLooks[job.state]} /></div>
        </th>
      {/each}
      <th scope="col">From A to B</th>
    </tr>
  </thead>
  <tbody>
    {#each columns as column (column)}
      {const cells = $derived(rows.map((row) => row.get(column)))}
      {@render line(column, cells, changeInWords(asValue(cells[0]), asValue(cells[1])))}
    {/each}
    {#each values as { name, readings }, index (index)}
      {const cells = $derived(readings.map(({ value }) => value))}
      {const whys = $derived(readings.map((reading) => (reading.value === null ? reading.why : '')))}
      {@render line(name, cells, changeInWords(cells[0]!, cells[1]!), whys)}
    {/each}
  </tbody>
  <tbody class="small">
    {@render line(
      'Command',
      sides.map(({ command }) => command),
      changeInWords(sides[0].command, sides[1].command),
    )}
    {@render line(
      'Machine',
      sides.map(({ job }) => job.machine),
    )}
    {@render line('Ran', sides.map(ranInWords))}
  </tbody>
</table>

<section class="stack" aria-labelledby="{id}-inputs">
  <h2 id="{id}-inputs">Program and inputs</h2>
  <ul class="plain-list">
    {#each changes as change, index (index)}<li>{change}</li>{:else}<li class="muted">They are the same.</li>{/each}
  </ul>
</section>
<section class="stack" aria-labelledby="{id}-text">
  <h2 id="{id}-text">Submit file</h2>
  <TextChanges name="the submit file" difference={text} />
</section>
{#each deckDifferences.value ?? [] as difference, index (index)}
  <section class="stack" aria-labelledby="{id}-deck-{index}">
    <h2 id="{id}-deck-{index}">Filled deck {decks[index]!.label}</h2>
    <TextChanges name={decks[index]!.label} {difference} />
  </section>
{/each}
{#if results.length}
  <section class="stack" aria-labelledby="{id}-results">
    <div class="row">
      <h2 id="{id}-results">Results</h2>
      <Select
        aria-label="Result to compare"
        value={String(chosen)}
        options={results.map(({ label }, index) => ({ value: String(index), label }))}
        onvalue={(value) => (chosen = Number(value))}
      />
    </div>
    {#if result.value}
      {#key result.value}<TextChanges name={result.value.label} difference={result.value.difference} />{/key}
    {/if}
  </section>
{/if}

<style>
  table {
    table-layout: fixed;
  }
  thead td {
    width: 16%;
  }
  thead th:last-child {
    width: 22%;
  }
  th,
  td {
    padding: 3px 10px;
    text-align: start;
    vertical-align: baseline;
  }
  tbody th,
  thead div {
    font-weight: normal;
  }
  tbody > tr:first-child > * {
    border-top: 1px solid var(--line);
  }
  .differs {
    background: var(--accent-soft);
  }
  section {
    flex: none;
    gap: 4px;
  }
</style>
