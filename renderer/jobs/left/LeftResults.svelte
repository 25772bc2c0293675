<!-- @component Says what a submission has left on the access point, and fetches it. -->
<script lang="ts">
  import type { LeftTally } from '../../../core/study/result-files.ts';
  import type { Submission } from '../../../core/study/submission.ts';
  import { leftInWords } from '../../../core/study/plan/left-words.ts';
  import { plural } from '../../../core/words.ts';
  import { perch } from '../../state/bridge.ts';
  import { attempt, notices } from '../../state/notices.svelte.ts';
  import { questions } from '../../state/question.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';
  import LeftDialog from './LeftDialog.svelte';

  let { submission }: { submission: Submission } = $props();

  let tally: LeftTally | undefined = $state.raw();
  let isListShown = $state(false);
  let isBusy = $state(false);

  async function count(id: number): Promise<void> {
    tally = await attempt(() => perch.countLeftResults(id));
  }

  $effect(() => void count(submission.id));

  async function change(work: (id: number) => Promise<void>, done: string): Promise<void> {
    const { id } = submission;
    isListShown = false;
    isBusy = true;
    await attempt(() => work(id).then(() => notices.show(done)));
    isBusy = false;
    await count(id);
  }

  const filesIn = (ids?: number[]): string => plural(ids?.length ?? tally!.files, 'result');
  const fetch = (ids?: number[]): Promise<void> =>
    change((id) => perch.fetchLeftResults({ submission: id, ids }), `Fetched ${filesIn(ids)}.`);

  async function discard(ids?: number[]): Promise<void> {
    const answer = await questions.ask({
      title: `Delete ${filesIn(ids)} from the access point?`,
      text: 'You have no other copy, and this cannot be undone.',
      answers: ['Delete'],
    });
    if (answer) await change((id) => perch.discardLeftResults({ submission: id, ids }), `Deleted ${filesIn(ids)}.`);
  }
</script>

{#if tally && tally.files + tally.links > 0}
  <Notice tone={tally.links ? 'warning' : 'info'}>
    {leftInWords(tally)}
    {#snippet actions()}
      <Button small disabled={isBusy} onclick={() => (isListShown = true)}>{tally!.files ? 'Choose…' : 'List…'}</Button>
      {#if tally!.files}<Button small disabled={isBusy} onclick={() => fetch()}>Fetch all</Button>{/if}
    {/snippet}
  </Notice>
  {#if isListShown}
    <LeftDialog
      submission={submission.id}
      {tally}
      onfetch={fetch}
      ondiscard={discard}
      oncancel={() => (isListShown = false)}
    />
  {/if}
{/if}
