<!-- @component Where and how long a job ran, what it used, and its earlier attempts. -->
<script lang="ts">
  import type { JobSetup } from '../../../core/api/watch.ts';
  import type { Job } from '../../../core/study/submission.ts';
  import { attemptEndInWords, attemptsOf, evictionsOf } from '../../../core/study/log/progress.ts';
  import { diskInWords, durationInWords, memoryInWords, plural } from '../../../core/words.ts';
  import { runTimeInWords } from '../shared/job-words.ts';
  import { timeInWords } from '../shared/states.ts';

  let { job, setup }: { job: Job; setup: JobSetup } = $props();

  const { resumes, fraction } = $derived(setup);
  const attempts = $derived(attemptsOf(job));
  const evictions = $derived(evictionsOf(job));
  const ofRequest = $derived(job.requestedMemoryMb ? ` of ${memoryInWords(job.requestedMemoryMb)}` : '');
  const facts = $derived(
    Object.entries({
      Machine: job.machine,
      Started: job.startedAt && timeInWords(job.startedAt),
      Time: runTimeInWords(job),
      Done: fraction !== undefined && `${Math.floor(fraction * 100 + 1e-9)} %`,
      Memory: job.memoryMb && memoryInWords(job.memoryMb) + ofRequest,
      Disk: job.diskKb && diskInWords(job.diskKb),
      'Exit code': job.state === 'succeeded' && String(job.exitCode),
    }).filter(([, value]) => value),
  );
</script>

<dl class="row wrap">
  {#each facts as [name, value] (name)}
    <div>
      <dt class="small muted">{name}</dt>
      <dd>{value}</dd>
    </div>
  {/each}
</dl>

{#if job.attempts > 1 || evictions.count}
  <details>
    <summary>
      {plural(job.attempts, 'attempt')}
      {#if evictions.count}
        {const times = $derived(plural(evictions.count, 'eviction'))}
        · {resumes ? `resumes after ${times}` : `${durationInWords(evictions.seconds)} lost to ${times}`}
      {/if}
    </summary>
    <table class="small" aria-label="Attempts">
      <tbody>
        {#each attempts as attempt (attempt.number)}
          <tr>
            <th scope="row" class="muted">{attempt.number}</th>
            <td>{attempt.startedAt ? timeInWords(attempt.startedAt) : ''}</td>
            <td>{attempt.machine}</td>
            <td>{runTimeInWords(attempt)}</td>
            <td>{attemptEndInWords(attempt)}</td>
          </tr>
        {/each}
      </tbody>
    </table>
  </details>
{/if}

<style>
  dl {
    gap: 4px 20px;
  }
  dl,
  details {
    font-size: 13px;
    font-variant-numeric: tabular-nums;
    overflow-wrap: anywhere;
  }
  summary {
    width: fit-content;
    cursor: default;
  }
  table {
    width: 100%;
    margin-top: 4px;
    border-collapse: collapse;
  }
  th,
  td {
    padding: 3px 8px 3px 0;
    border-top: 1px solid var(--line);
  }
</style>
