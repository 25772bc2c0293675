<script lang="ts">
  import Ban from '@lucide/svelte/icons/ban';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import type { SentJobs } from '../../../core/api/history.ts';
  import { DRAFT_JOBS_TRIED } from '../../../core/admin/routing/try.ts';
  import { ageInWords, plural } from '../../../core/words.ts';
  import { useRules } from '../../documents/rules.svelte.ts';
  import { tabs } from '../../documents/tabs.svelte.ts';
  import { analyst, liveAnswer } from '../../state/analyst.svelte.ts';
  import { perch } from '../../state/bridge.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import EmptyState from '../../ui/EmptyState.svelte';
  import Field from '../../ui/Field.svelte';
  import Status from '../../ui/Status.svelte';
  import TriedJobs from './TriedJobs.svelte';

  const siteRules = useRules();
  const limits = { submissions: 20, jobsEach: 25 };

  let sent: SentJobs[] = $state.raw([]);
  void attempt(() => perch.sentJobs(limits)).then((found) => (sent = found ?? []));

  const answer = liveAnswer(async () => {
    const history = sent;
    const tried = await tabs.job.analysis.tryRules({ rules: siteRules.text, version: siteRules.version, history });
    return tried && { ...tried, sent: history };
  });
  const tried = $derived(answer.value);
  const isCut = $derived((tabs.job.analysis.result?.jobs ?? 0) > DRAFT_JOBS_TRIED);
</script>

{#if !tried}
  <p class="muted">{analyst.pool ? 'Trying the rules…' : "Waiting for the pool's machines…"}</p>
{:else if !tried.rules.length}
  <EmptyState icon={FlaskConical} title="No routing rules to try">
    <Button onclick={() => (siteRules.page = 'routing')}>Go to Routing</Button>
  </EmptyState>
{:else}
  <Field label="Rules" help="Nothing is submitted. Perch runs the text as the scheduler would.">
    <ul class="card plain-list stack">
      {#each tried.rules as { name, jobs, never } (name)}
        <li aria-label={name}>
          <div class="row">
            <span class="grow truncate">{name}</span>
            {#if never}
              <Status icon={Ban} word="Never reached" tone="warning" />
            {:else if jobs}
              <Status icon={CircleCheck} word="Takes {plural(jobs, 'job')}" tone="good" />
            {:else}
              <Status icon={CircleDashed} word="Takes none of these" tone="muted" />
            {/if}
          </div>
          {#if never}<p class="small muted">{never}</p>{/if}
        </li>
      {/each}
    </ul>
  </Field>

  <Field label="The job in Build" help={isCut ? `These are its first ${DRAFT_JOBS_TRIED} jobs.` : undefined}>
    {#if tried.draft.length}
      <TriedJobs title={tabs.job.name} jobs={tried.draft} />
    {:else}
      <p class="muted">It makes no jobs yet.</p>
    {/if}
  </Field>

  <Field
    label="Jobs from the history"
    help="Up to {limits.jobsEach} jobs from each of your last {limits.submissions} submissions, as you sent them."
  >
    {#each tried.sent as { submission, fileName, createdAt }, index (submission)}
      <TriedJobs title={fileName} note={ageInWords((Date.now() - createdAt) / 1000)} jobs={tried.history[index]!} />
    {:else}
      <p class="muted">You have not submitted any yet.</p>
    {/each}
  </Field>
{/if}

<style>
  ul {
    padding: 12px 14px;
  }
</style>
