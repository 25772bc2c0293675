<script lang="ts">
  import Inbox from '@lucide/svelte/icons/inbox';
  import ListChecks from '@lucide/svelte/icons/list-checks';
  import SearchX from '@lucide/svelte/icons/search-x';
  import { connection } from '../state/connection.svelte.ts';
  import { history } from '../state/history.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import Button from '../ui/Button.svelte';
  import EmptyState from '../ui/EmptyState.svelte';
  import HistoryTools from './HistoryTools.svelte';
  import OtherJobs from './OtherJobs.svelte';
  import SubmissionDetail from './SubmissionDetail.svelte';
  import SubmissionList from './SubmissionList.svelte';

  const isBare = $derived(!history.total && !history.search && !connection.current);
</script>

<div class="jobs">
  <section class="list" aria-label="History" data-pane hidden={isBare}>
    <HistoryTools />
    {#if history.shown.length}<SubmissionList />{/if}
    {#if connection.current}
      <div class="others">
        <Button
          look="subtle"
          icon={Inbox}
          aria-pressed={history.showsOthers}
          onclick={() => (history.showsOthers = !history.showsOthers)}
        >
          Submitted elsewhere
        </Button>
      </div>
    {/if}
  </section>
  <section class="detail stack" aria-label="Submission" data-pane>
    {#if history.showsOthers && connection.current}
      {#key connection.current.name}<OtherJobs connection={connection.current.name} />{/key}
    {:else if history.selected}
      <SubmissionDetail submission={history.selected} />
    {:else if history.total === 0}
      <h1 class="visually-hidden">Jobs</h1>
      <EmptyState icon={ListChecks} title="No jobs yet">
        <p class="muted">What you submit is listed here with its progress, and runs again with one click.</p>
        <Button look="primary" onclick={() => (navigation.screen = 'builder')}>Build a job</Button>
      </EmptyState>
    {:else if history.search}
      <h1 class="visually-hidden">Jobs</h1>
      <EmptyState icon={SearchX} title="Nothing found">
        <p class="muted">Search for words from a submit file, a run, a machine, or a state such as “failed”.</p>
        <Button onclick={() => history.find('')}>Show everything</Button>
      </EmptyState>
    {/if}
  </section>
</div>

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
