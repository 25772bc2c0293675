<!-- @component What the first jobs and the last will run, with their macros filled in. -->
<script lang="ts">
  import { commandInWords } from '../../../core/analysis/review.ts';
  import { basename } from '../../../core/submit/paths.ts';
  import { plural } from '../../../core/words.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { latestAnswer } from '../../state/latest.svelte.ts';
  import Field from '../../ui/Field.svelte';

  const draft = useJob();

  interface Line {
    index: number;
    command: string;
    folder: string | undefined;
  }

  const count = $derived(draft.analysis.result?.jobs ?? 0);

  async function lineOf(index: number): Promise<Line[]> {
    // The analysis reports whatever keeps a job from being read.
    const job = await draft.analysis.jobValues(index).catch(() => undefined);
    if (!job?.values.executable) return [];
    const command = commandInWords([basename(job.values.executable, 'win32'), ...job.arguments]);
    return [{ index, command, folder: job.values.initialdir }];
  }

  const indexes = $derived([...new Set([0, 1, 2, count - 1])].filter((index) => index >= 0 && index < count));
  const answer = latestAnswer(() => Promise.all(indexes.map(lineOf)));
  const lines = $derived(answer.value?.flat() ?? []);
</script>

{#if lines.length > 0}
  <Field label="That makes {plural(count, 'job')}">
    <ul class="plain-list">
      {#each lines as { index, command, folder }, position (index)}
        <li class={{ afterGap: index > position }}>
          <span class="small muted">Job {index}</span>
          <span>
            <code>{command}</code>
            {#if folder}<span class="small muted">in {folder}</span>{/if}
          </span>
        </li>
      {/each}
    </ul>
  </Field>
{/if}

<style>
  ul {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 2px 12px;
    overflow-wrap: anywhere;
  }
  li {
    display: grid;
    grid-column: span 2;
    grid-template-columns: subgrid;
    align-items: baseline;
  }
  code {
    white-space: pre-wrap;
  }
  .afterGap {
    margin-top: 2px;
    padding-top: 4px;
    border-top: 1px dashed var(--line-strong);
  }
</style>
