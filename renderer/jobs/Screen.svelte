<script lang="ts">
  import Archive from '@lucide/svelte/icons/archive';
  import FileSearch from '@lucide/svelte/icons/file-search';
  import Inbox from '@lucide/svelte/icons/inbox';
  import ListChecks from '@lucide/svelte/icons/list-checks';
  import SearchX from '@lucide/svelte/icons/search-x';
  import { plural } from '../../core/words.ts';
  import { connection } from '../state/connection.svelte.ts';
  import { history } from '../state/history.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import Button from '../ui/Button.svelte';
  import EmptyState from '../ui/EmptyState.svelte';
  import CompareDialog from './compare/CompareDialog.svelte';
  import { labelling } from './entries/actions.svelte.ts';
  import LabelDialog from './entries/LabelDialog.svelte';
  import HistoryTools from './HistoryTools.svelte';
  import Origins from './origin/Origins.svelte';
  import OtherJobs from './OtherJobs.svelte';
  import { comparing } from './shared/comparing.svelte.ts';
  import StudyDetail from './study/StudyDetail.svelte';
  import StudyList from './StudyList.svelte';
  import StudyNews from './StudyNews.svelte';
  import SubmissionDetail from './SubmissionDetail.svelte';

  const isBare = $derived(!history.total && !history.search && !connection.current);
  const paneName = $derived(history.pane === 'results' ? 'Results' : history.showsStudy ? 'Study' : 'Submission');
  const toggle = (pane: typeof history.pane): void => void (history.pane = history.pane === pane ? undefined : pane);
</script>

<div class="jobs">
  <section class="list" aria-label="History" data-pane hidden={isBare}>
    <HistoryTools />
    {#if history.results}
      <div class="others found">
        <Button
          look="subtle"
          icon={FileSearch}
          aria-pressed={history.pane === 'results'}
          onclick={() => toggle('results')}
        >
          {plural(history.results.total, 'result')} of that name
        </Button>
      </div>
    {/if}
    {#if history.list.rows.length}<StudyList />{/if}
    <div class="others" hidden={!connection.current && !history.list.archived}>
      {#if history.list.archived}
        <Button
          look="subtle"
          icon={Archive}
          aria-pressed={history.showsArchived}
          onclick={() => history.showArchived(!history.showsArchived)}
        >
          Show archived ({history.list.archived.toLocaleString('en')})
        </Button>
      {/if}
      {#if connection.current}
        <Button look="subtle" icon={Inbox} aria-pressed={history.pane === 'others'} onclick={() => toggle('others')}>
          Submitted elsewhere
        </Button>
      {/if}
    </div>
  </section>
  <section class="detail stack" aria-label={paneName} data-pane>
    {#if history.pane === 'results' && history.results}
      {const { name, total } = $derived(history.results)}
      <h1 class="breaks">{plural(total, 'result')} named {name}</h1>
      {#key name}<Origins sought={{ name }} {total} />{/key}
    {:else if history.pane === 'others' && connection.current}
      {#key connection.current.name}<OtherJobs connection={connection.current.name} />{/key}
    {:else if history.showsStudy && history.study}
      {#key history.study.file}
        <StudyDetail study={history.study}>
          {#snippet news(submissions, work, counts)}<StudyNews {submissions} {work} {counts} />{/snippet}
        </StudyDetail>
      {/key}
    {:else if history.selected}
      <SubmissionDetail submission={history.selected} />
    {:else if history.total === 0}
      <h1 class="visually-hidden">Jobs</h1>
      <EmptyState icon={ListChecks} title="No jobs yet">
        <p class="muted">What you submit is listed here with its progress, and runs again with one click.</p>
        <Button look="primary" onclick={() => (navigation.screen = 'builder')}>Build a job</Button>
      </EmptyState>
    {:else if history.search && !history.list.total}
      <h1 class="visually-hidden">Jobs</h1>
      <EmptyState icon={SearchX} title="Nothing found">
        <p class="muted">
          Search for a study’s name or note, a result file’s name, words from a submit file, a run, a machine, or a
          state such as “failed”.
        </p>
        <Button onclick={() => history.find('')}>Show everything</Button>
      </EmptyState>
    {:else if history.list.archived && !history.list.total}
      <h1 class="visually-hidden">Jobs</h1>
      <EmptyState icon={Archive} title="Every study is archived">
        <Button onclick={() => history.showArchived(true)}>Show them</Button>
      </EmptyState>
    {/if}
  </section>
</div>
{#if labelling.asked}<LabelDialog />{/if}
{#each comparing.runs ? [comparing.runs] : [] as runs (runs)}<CompareDialog one={runs[0]} other={runs[1]} />{/each}

<style>
  .jobs {
    display: flex;
  }
  .list {
    display: flex;
    flex: none;
    flex-direction: column;
    width: clamp(180px, 24%, 320px);
    border-right: 1px solid var(--line);
  }
  .others {
    display: grid;
    margin-top: auto;
    padding: 6px;
    border-top: 1px solid var(--line);
  }
  .found {
    margin-top: 0;
    border-top: none;
    border-bottom: 1px solid var(--line);
  }
  .others > :global(button) {
    justify-content: start;
    padding: 0 6px;
    font-size: 13px;
  }
  .others > :global([aria-pressed='true']) {
    background-color: var(--accent-soft);
  }
  .detail {
    flex: 1;
    gap: 12px;
    padding: 16px 20px;
    overflow: auto;
  }
</style>
