<!-- @component The jobs of one submit file, each with the rule that takes it. A row opens to say why, and what changes. -->
<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import Check from '@lucide/svelte/icons/check';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import CircleX from '@lucide/svelte/icons/circle-x';
  import Minus from '@lucide/svelte/icons/minus';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { alike, type TriedJob } from '../../../core/admin/routing/try.ts';
  import { changeInWords } from '../../../core/admin/routing/actions.ts';
  import { plural } from '../../../core/words.ts';
  import Button from '../../ui/Button.svelte';
  import Status from '../../ui/Status.svelte';

  let { title, note, jobs }: { title: string; note?: string; jobs: TriedJob[] } = $props();

  const ROWS_AT_FIRST = 8;
  const looks = {
    applied: { icon: Check, word: 'Applies', tone: 'good' },
    skipped: { icon: Minus, word: 'Skipped', tone: 'muted' },
    ignored: { icon: TriangleAlert, word: 'Ignored', tone: 'warning' },
    failed: { icon: CircleX, word: 'Fails', tone: 'danger' },
  } as const;

  let showsAll = $state(false);
  const groups = $derived(alike(jobs));
</script>

<div class="card stack">
  <div class="row">
    <h2 class="grow truncate">{title}</h2>
    <span class="small muted">{note ?? ''}</span>
  </div>
  <ul class="plain-list">
    {#each showsAll ? groups : groups.slice(0, ROWS_AT_FIRST) as group, index (index)}
      {const job = $derived(group[0]!)}
      <li>
        <details>
          <summary class="row">
            <ChevronRight size={14} />
            <span class="grow truncate">
              {job.label}{group.length > 1 ? ` and ${group.length - 1} more` : ''}
              <span class="small muted">· {job.asks}</span>
            </span>
            {#if job.failure}
              <Status icon={CircleX} word="Refused" tone="danger" />
            {:else if job.takenBy.length}
              {#if job.fit?.before && !job.fit.after}<Status
                  icon={TriangleAlert}
                  word="No machine"
                  tone="warning"
                />{/if}
              <Status icon={ArrowRight} word={job.takenBy.join(', ')} tone="accent" />
            {:else}
              <Status icon={Minus} word="No rule" tone="muted" />
            {/if}
          </summary>
          <div class="why stack small">
            {#each job.steps as { name, outcome, reason } (name)}
              <div class="step"><Status {...looks[outcome]} /><span><strong>{name}.</strong> {reason}</span></div>
            {/each}
            {#each job.changes as change (change.name)}
              <code>
                {changeInWords(change)}
              </code>
            {/each}
            {#if job.fit}
              <p class="muted">It fits {plural(job.fit.after, 'machine')}; without the rules, {job.fit.before}.</p>
            {/if}
          </div>
        </details>
      </li>
    {/each}
  </ul>
  {#if groups.length > ROWS_AT_FIRST && !showsAll}
    <div>
      <Button small look="link" onclick={() => (showsAll = true)}>Show {groups.length - ROWS_AT_FIRST} more</Button>
    </div>
  {/if}
</div>

<style>
  li {
    border-top: 1px solid var(--line);
  }
  summary {
    min-height: 32px;
    cursor: default;
  }
  .why {
    padding: 0 0 10px 22px;
    overflow-wrap: anywhere;
  }
  .step {
    display: grid;
    grid-template-columns: 76px 1fr;
    align-items: start;
  }
</style>
