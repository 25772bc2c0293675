<!-- @component The studies, with the selected one unfolded to its submissions. -->
<script lang="ts">
  import Archive from '@lucide/svelte/icons/archive';
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Folder from '@lucide/svelte/icons/folder';
  import { untrack } from 'svelte';
  import type { Study } from '../../core/study/study.ts';
  import type { Submission } from '../../core/study/submission.ts';
  import { plural } from '../../core/words.ts';
  import { history, isSameStudy } from '../state/history.svelte.ts';
  import Status from '../ui/Status.svelte';
  import VirtualRows from '../ui/VirtualRows.svelte';
  import { deleteEntry, labelling } from './entries/actions.svelte.ts';
  import { asOneSubmission, studyLook } from './entries/study-look.ts';
  import { submissionLook, timeInWords } from './shared/states.ts';
  import StateBar from './StateBar.svelte';

  const HEIGHTS = { submission: 50, study: 78, note: 18 };

  /** It holds while the arrow keys pass from study to study. */
  let isFolded = $state(false);
  const studies = $derived(history.list.rows);
  const open = $derived(studies.findIndex((study) => isSameStudy(study, history.study)));
  const unfolded = $derived(open < 0 || (isFolded && history.showsStudy) ? [] : history.unfolded);
  const lines: (Study | number)[] = $derived([...studies.slice(0, open + 1), ...unfolded, ...studies.slice(open + 1)]);
  const current = $derived.by(() => {
    const index = history.showsStudy ? open : lines.indexOf(history.selectedId!);
    return index < 0 || history.pane ? undefined : index;
  });
  const tops = $derived.by(() => {
    let top = 0;
    const heightOf = (line: Study | number): number =>
      typeof line === 'number' ? HEIGHTS.submission : HEIGHTS.study + (line.note ? HEIGHTS.note : 0);
    return [0, ...lines.map((line) => (top += heightOf(line)))];
  });

  function load(from: number, to: number): void {
    const ids = lines.slice(from, to).filter((line) => typeof line === 'number');
    const isAtEnd = to >= lines.length;
    untrack(() => void Promise.all([history.loadSubmissions(ids), isAtEnd && history.loadMore()]));
  }

  function onkeydown(event: KeyboardEvent): void {
    const entry = history.showsStudy ? history.study : history.selected;
    if (current === undefined || !entry || event.altKey || event.ctrlKey) return;
    const action = {
      ArrowLeft: () => ((isFolded = history.showsStudy), history.select(studies[open]!)),
      ArrowRight: () => (history.showsStudy && unfolded[0] ? history.select(unfolded[0]) : (isFolded = false)),
      F2: () => labelling.open(entry, 'name'),
      Delete: () => deleteEntry(entry),
    }[event.key];
    if (action) event.preventDefault();
    void action?.();
  }

  function press(study: Study, event: MouseEvent): void {
    const isOnArrow = (event.target as Element).closest('.arrow') !== null;
    isFolded = isOnArrow && study === studies[open] && unfolded.length > 0;
    history.select(study);
  }

  const jobsInWords = ({ asOf }: Submission, jobs: string): string =>
    asOf === null ? jobs : `as of ${timeInWords(asOf)}`;
</script>

{#snippet archived(is: boolean)}
  {#if is}<span class="muted row fixed" role="img" aria-label="Archived" title="Archived">
      <Archive size={13} />
    </span>{/if}
{/snippet}

<VirtualRows
  role="tree"
  aria-label="Studies"
  count={lines.length}
  rowHeight={HEIGHTS.submission}
  {tops}
  {current}
  ahead={history.showsStudy ? Math.min(unfolded.length, 3) : 0}
  {onkeydown}
  onmove={(index) => history.select(lines[index]!)}
  onrange={load}
>
  {#snippet row(index, attributes)}
    {const line = $derived(lines[index])}
    {#if typeof line === 'number'}
      {const submission = $derived(history.submission(line))}
      <div
        {...attributes}
        role="treeitem"
        class="stack submission small"
        aria-level="2"
        aria-posinset={index - open}
        aria-setsize={unfolded.length}
        aria-selected={index === current}
        title={submission?.note || undefined}
        onclick={() => history.select(line)}
      >
        <div class="row">
          <span class="grow truncate">No. {line} <b>{submission?.name}</b></span>
          {#if submission}
            {@render archived(submission.isArchived)}
            <span class="muted fixed">{timeInWords(submission.createdAt)}</span>
          {/if}
        </div>
        {#if submission}
          <div class="row">
            <span class="grow"><Status {...submissionLook(submission)} /></span>
            <span class="muted truncate">{jobsInWords(submission, plural(submission.jobs, 'job'))}</span>
          </div>
        {/if}
      </div>
    {:else if line}
      {const isOpen = $derived(index === open && unfolded.length > 0)}
      {const Arrow = $derived(isOpen ? ChevronDown : ChevronRight)}
      {const whole = $derived(asOneSubmission(line))}
      <div
        {...attributes}
        role="treeitem"
        class="stack study"
        aria-level="1"
        aria-posinset={studies.indexOf(line) + 1}
        aria-setsize={history.list.total}
        aria-expanded={isOpen}
        aria-selected={index === current}
        onclick={(event) => press(line, event)}
      >
        <span class="arrow muted"><Arrow size={14} /></span>
        <div class="row">
          <b class="grow truncate" title={line.name}>{line.name}</b>
          {@render archived(line.isArchived)}
          <span class="small muted truncate time">{timeInWords(line.latest.createdAt)}</span>
        </div>
        <div class="row small place" title={line.file}>
          <Folder size={13} /><span class="truncate">{line.place}</span>
        </div>
        {#if line.note}<div class="small muted truncate" title={line.note}>{line.note}</div>{/if}
        <div class="row small">
          <span class="grow"><Status {...studyLook(line)} /></span>
          <span class="muted truncate">{jobsInWords(whole, whole.jobs ? plural(whole.jobs, 'case') : '')}</span>
        </div>
        <StateBar work={whole} height={3} />
      </div>
    {/if}
  {/snippet}
</VirtualRows>

<style>
  [role='treeitem'] {
    justify-content: center;
    gap: 1px;
    padding: 0 12px 0 24px;
    border-bottom: 1px solid var(--line);
    user-select: none;
  }
  .submission[role] {
    padding-left: 36px;
  }
  [role='treeitem']:hover {
    background: var(--hover);
  }
  [role='treeitem'][aria-selected='true'] {
    background: var(--card);
    box-shadow: inset 3px 0 var(--accent);
  }
  .arrow {
    position: absolute;
    inset: 0 auto 0 0;
    padding: 10px 3px 0 6px;
  }
  .study b {
    flex: 1 0 auto;
    max-width: 100%;
  }
  .place {
    gap: 5px;
  }
</style>
