<!-- @component The likeliest way to run a submission again, with the others in a menu beside it. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import Repeat from '@lucide/svelte/icons/repeat';
  import type { ComponentProps } from 'svelte';
  import { failedStates, latestCounts, type Submission } from '../../core/study/submission.ts';
  import type { ResubmitRequest } from '../../core/api/submissions.ts';
  import type { TextFile } from '../../core/api/workspace.ts';
  import { basename } from '../../core/submit/paths.ts';
  import { plural } from '../../core/words.ts';
  import { save } from '../documents/files.ts';
  import { tabs } from '../documents/tabs.svelte.ts';
  import { perch } from '../state/bridge.ts';
  import { computer } from '../state/computer.ts';
  import { history } from '../state/history.svelte.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import { readText } from '../state/text-files.svelte.ts';
  import { submitting } from '../state/submitting.svelte.ts';
  import Button from '../ui/Button.svelte';
  import MenuButton from '../ui/MenuButton.svelte';
  import ChangedDialog, { type Answer } from './ChangedDialog.svelte';
  import ResubmitDialog from './ResubmitDialog.svelte';

  type Request = Omit<ResubmitRequest, 'token'>;

  let { submission }: { submission: Submission } = $props();

  let isChecking = $state(false);
  const { id, state: sent, jobs } = $derived(submission);
  const counts = $derived(latestCounts(submission));
  const failed = $derived(failedStates.reduce((sum, state) => sum + counts[state], 0));
  const chosen = $derived(history.chosenJobs.length);
  const disabled = $derived(isChecking || submitting.isBusy || sent === 'sending' || sent === 'unknown');
  const failedHint = $derived(
    `Runs ${plural(failed, 'job')} again${counts.held ? `, and removes the ${counts.held} that ${counts.held === 1 ? 'is' : 'are'} held` : ''}`,
  );

  let asking: Omit<ComponentProps<typeof ChangedDialog>, 'fileName'> | undefined = $state.raw();

  /** The request for the version that the user means. They are asked only where there are two. */
  async function meant(request: Request, file: string): Promise<Request | undefined> {
    // Another program may have saved it as "ANSI" since. Any other fault is for the next call to judge.
    if (!(await readText(file).catch(() => true))) return undefined;
    const draft = tabs.at(file);
    const unsaved = draft?.isChanged ? draft.text : undefined;
    const changes = await perch.fileChanges({ ...request, unsaved });
    if (!changes) return request;
    const isUnsaved = unsaved !== undefined;
    const answer = await new Promise<Answer | undefined>((onanswer) => (asking = { changes, isUnsaved, onanswer }));
    asking = undefined;
    if (answer === 'as it was') return { ...request, keepsRows: true };
    if (!answer || (isUnsaved && !(await save(draft!)))) return undefined;
    // Saved elsewhere instead, the draft's paths start from another folder.
    const isSaved = isUnsaved && draft!.isAt(file);
    const now = { ...request, text: isSaved ? draft!.origin.text : changes.text, freshRows: true };
    return answer === 'now' ? now : { ...now, submission: changes.whole!, only: undefined };
  }

  async function resubmit(how: Partial<Request>): Promise<void> {
    isChecking = true;
    const request = await attempt(() => meant({ submission: id, ...how }, submission.file));
    isChecking = false;
    if (request) await submitting.resubmit(request);
  }

  let editing: { id: number; original: string; latest: string; onDisk: TextFile | undefined } | undefined =
    $state.raw();

  async function edit(): Promise<void> {
    const onDisk = await perch.readTextFile(submission.file).catch(() => undefined);
    history.stay();
    const latest = await perch.submissionText(submission.reruns?.newest ?? id);
    editing = { id, original: await perch.submissionText(id), latest, onDisk };
  }

  // The dialog belongs to one submission, so it closes when the window moves on to the new one.
  $effect(() => {
    if (editing && editing.id !== id) editing = undefined;
  });

  const items = $derived([
    ...(failed ? [{ label: 'Resubmit all', hint: plural(jobs, 'job'), run: () => resubmit({}) }] : []),
    {
      label: 'Resubmit selected',
      hint: chosen ? plural(chosen, 'job') : 'Select jobs in the table first',
      disabled: !chosen,
      run: () => resubmit({ only: [...history.chosenJobs] }),
    },
    { label: 'Edit and resubmit…', hint: 'Change the text, or the pool', run: () => attempt(edit) },
    {
      label: 'Continue from results',
      hint: 'Resubmit, and send what came back along with the inputs',
      run: () => resubmit({ continueFromResults: true }),
    },
  ]);
</script>

<div class="split">
  <Button
    look="primary"
    icon={Repeat}
    {disabled}
    title={failed ? failedHint : undefined}
    onclick={({ detail: clicks }) => clicks < 2 && resubmit({ only: failed ? 'failed' : undefined })}
  >
    {sent === 'not-sent' ? 'Retry' : failed ? 'Resubmit failed' : 'Resubmit'}
  </Button>
  <MenuButton look="primary" icon={ChevronDown} label="Other ways to run it again" {disabled} {items} />
</div>
{#if asking}<ChangedDialog fileName={basename(submission.file, computer.platform)} {...asking} />{/if}
{#if editing}
  <ResubmitDialog
    {submission}
    {failed}
    original={editing.original}
    latest={editing.latest}
    onDisk={editing.onDisk}
    onclose={() => (editing = undefined)}
  />
{/if}

<style>
  .split {
    display: flex;
    gap: 1px;
  }
  .split > :global(button:first-of-type) {
    border-start-end-radius: 0;
    border-end-end-radius: 0;
  }
  .split > :global(button:last-of-type) {
    border-start-start-radius: 0;
    border-end-start-radius: 0;
  }
</style>
