<!-- @component For a running job that should have been held by now: its limits as they stand. -->
<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleHelp from '@lucide/svelte/icons/circle-question-mark';
  import CirclePause from '@lucide/svelte/icons/circle-pause';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import type { Submission } from '../../../core/study/submission.ts';
  import { toFailure } from '../../../core/errors.ts';
  import { runningLimits, type RunningLimit, type RunningLimits } from '../../../core/policy/running-limits.ts';
  import { ageInWords, durationInWords } from '../../../core/words.ts';
  import { perch } from '../../state/bridge.ts';
  import { connection } from '../../state/connection.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Status, { type StatusLook } from '../../ui/Status.svelte';
  import { now } from '../shared/now.svelte.ts';

  let { submission, proc }: { submission: Submission; proc: number } = $props();

  const looks: Record<RunningLimit['state'], StatusLook> = {
    true: { icon: CirclePause, word: 'Reached', tone: 'warning' },
    false: { icon: CircleCheck, word: 'Not reached', tone: 'good' },
    undecided: { icon: CircleHelp, word: 'Undecided', tone: 'warning' },
  };

  let answer: (RunningLimits & { at: number; knowsSite: boolean }) | { absent: string } | undefined = $state.raw();

  async function ask(): Promise<NonNullable<typeof answer>> {
    const link = connection.stateOf(connection.all.find(({ name }) => name === submission.connection));
    if (link.status !== 'connected') return { absent: `Connect to ${submission.connection} to see the job’s limits.` };
    const queued = await perch.queuedJobAd({ submission: submission.id, proc });
    if ('absent' in queued) return queued;
    const submitter =
      (connection.current?.name === submission.connection && connection.snapshot?.submitter) || link.submitter;
    const at = Date.now();
    return {
      ...runningLimits(queued.ad, submitter, Math.floor(at / 1000)),
      at,
      knowsSite: submitter.siteRules !== undefined,
    };
  }

  async function look(): Promise<void> {
    answer = await ask().catch((error: unknown) => ({ absent: toFailure(error).message }));
  }
</script>

<details class="fixed breaks" ontoggle={({ currentTarget }) => currentTarget.open && look()}>
  <summary>Should it have been held by now?</summary>
  <div class="stack">
    {#if !answer}
      <p class="muted">Asking the scheduler…</p>
    {:else if 'absent' in answer}
      <p class="muted">{answer.absent} <Button look="link" small onclick={look}>Look again</Button></p>
    {:else}
      <ul class="plain-list stack" aria-label="Limits">
        {#each answer.limits as limit (limit.name)}
          <li>
            <div class="row wrap">
              <Status {...looks[limit.state]} />
              <b>{limit.name}</b>
              <span class="small muted">{limit.isSites ? 'the pool’s' : 'the job’s'}</span>
            </div>
            <div class="mono small">{limit.text}</div>
            <div>{limit.meaning}</div>
            {#each limit.inputs as { name, value, age } (name)}
              <div class="small muted"><span class="mono">{name} = {value}</span> · {age}</div>
            {/each}
          </li>
        {:else}
          <li>
            {answer.knowsSite ? 'Neither the job nor the pool has a' : 'The job has no'} rule that holds or removes it.
          </li>
        {/each}
      </ul>
      {#if !answer.knowsSite}<p class="muted">The scheduler did not give its own rules, which apply as well.</p>{/if}
      {#if answer.limits.length}
        <table class="small" aria-label="Intervals">
          <tbody>
            {#each answer.intervals as { name, seconds, governs } (name)}
              <tr>
                <th scope="row">{durationInWords(seconds)}</th>
                <td>{governs} <span class="muted">({name})</span></td>
              </tr>
            {/each}
          </tbody>
        </table>
      {/if}
      <p class="row small muted">
        Asked {ageInWords((now() - answer.at) / 1000)}
        <Button look="link" small icon={RefreshCw} onclick={look}>Look again</Button>
      </p>
    {/if}
  </div>
</details>

<style>
  summary {
    cursor: pointer;
  }
  details > div {
    margin-top: 8px;
  }
  li {
    padding-left: 10px;
    border-left: 2px solid var(--line);
  }
  b,
  th {
    font-weight: 600;
  }
  th {
    padding-right: 8px;
    white-space: nowrap;
  }
</style>
