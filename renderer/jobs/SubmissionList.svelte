<script lang="ts">
  import { basename } from '../../core/submit/paths.ts';
  import { plural } from '../../core/words.ts';
  import { computer } from '../state/computer.ts';
  import { history } from '../state/history.svelte.ts';
  import Status from '../ui/Status.svelte';
  import VirtualRows from '../ui/VirtualRows.svelte';
  import StateBar from './StateBar.svelte';
  import { submissionLook, timeInWords } from './shared/states.ts';

  const current = $derived(
    history.selected && !history.showsOthers ? history.shown.indexOf(history.selected) : undefined,
  );

  function select(index: number): void {
    history.selectedId = history.shown[index]?.id;
    history.showsOthers = false;
  }
</script>

<VirtualRows
  role="listbox"
  aria-label="Submissions"
  count={history.shown.length}
  rowHeight={72}
  {current}
  onmove={select}
  onrange={(_from, to) => to >= history.shown.length && history.loadMore()}
>
  {#snippet row(index, attributes)}
    {const submission = $derived(history.shown[index]!)}
    <div {...attributes} role="option" class="stack" aria-selected={index === current} onclick={() => select(index)}>
      <div class="row">
        <b class="grow truncate">{basename(submission.file, computer.platform)}</b>
        <span class="small muted">{timeInWords(submission.createdAt)}</span>
      </div>
      <div class="row small">
        <span class="grow"><Status {...submissionLook(submission)} /></span>
        <span class="muted truncate">
          {submission.asOf === null ? plural(submission.jobs, 'job') : `as of ${timeInWords(submission.asOf)}`}
        </span>
      </div>
      <StateBar {submission} height={3} />
    </div>
  {/snippet}
</VirtualRows>

<style>
  [role='option'] {
    justify-content: center;
    gap: 4px;
    padding: 0 14px;
    border-bottom: 1px solid var(--line);
    user-select: none;
  }
  [role='option']:hover {
    background: var(--hover);
  }
  [role='option'][aria-selected='true'] {
    background: var(--card);
    box-shadow: inset 3px 0 var(--accent);
  }
</style>
