<script lang="ts">
  import Archive from '@lucide/svelte/icons/archive';
  import Inbox from '@lucide/svelte/icons/inbox';
  import ListChecks from '@lucide/svelte/icons/list-checks';
  import SearchX from '@lucide/svelte/icons/search-x';
  import { connection } from '../state/connection.svelte.ts';
  import { history } from '../state/history.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import Button from '../ui/Button.svelte';
  import EmptyState from '../ui/EmptyState.svelte';
  import { labelling } from './entries/actions.svelte.ts';
  import LabelDialog from './entries/LabelDialog.svelte';
  import HistoryTools from './HistoryTools.svelte';
  import OtherJobs from './OtherJobs.svelte';
  import StudyDetail from './study/StudyDetail.svelte';
  import StudyList from './StudyList.svelte';
  import SubmissionDetail from './SubmissionDetail.svelte';

  const isBare = $derived(!history.total && !history.search && !connection.current);
</script>

<div class="jobs">
  <section class="list" aria-label="History" data-pane hidden={isBare}>
    <HistoryTools />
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
        <Button
          look="subtle"
          icon={Inbox}
          aria-pressed={history.showsOthers}
          onclick={() => (history.showsOthers = !history.showsOthers)}
        >
          Submitted elsewhere
        </Button>
      {/if}
    </div>
  </section>
  <section class="detail stack" aria-label={history.showsStudy ? 'Study' : 'Submission'} data-pane>
    {#if history.showsOthers && connection.current}
      {#key connection.current.name}<OtherJobs connection={connection.current.name} />{/key}
    {:else if history.showsStudy && history.study}
      {#key history.study.file}<StudyDetail study={history.study} />{/key}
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
        <p class="muted">Search for a study’s name or note, a result file’s name, words from a submit file, a run, a machine, or a state such as “failed”.</p>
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
