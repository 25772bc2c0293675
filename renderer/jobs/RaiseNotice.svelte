<!-- @component Offers the submit file a limit that was raised for held jobs, once they have succeeded with it. -->
<script lang="ts">
  import type { Raise } from '../../core/study/hold-facts.ts';
  import { latestCounts, type Submission } from '../../core/study/submission.ts';
  import { amountInWords, limitNames } from '../../core/study/holds/amounts.ts';
  import { raiseInFile } from '../../core/study/holds/raise.ts';
  import { parseDocument } from '../../core/submit/document.ts';
  import { basename } from '../../core/submit/paths.ts';
  import { changeJobFile } from '../documents/files.ts';
  import { perch } from '../state/bridge.ts';
  import { computer } from '../state/computer.ts';
  import { attempt, notices } from '../state/notices.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';

  let { submission }: { submission: Submission } = $props();

  const { id, file } = $derived(submission);
  const succeeded = $derived(latestCounts(submission).succeeded);
  const name = $derived(basename(file, computer.platform));
  let offers: Raise[] = $state.raw([]);

  async function look(): Promise<void> {
    const raises = await perch.raisesThatWorked(id);
    const onDisk = raises.length ? await perch.readTextFile(file).catch(() => undefined) : undefined;
    offers = onDisk ? raises.filter((raise) => raiseInFile(parseDocument(onDisk.text), raise).length) : [];
  }

  async function take(raise: Raise): Promise<void> {
    if (await changeJobFile(file, (doc) => raiseInFile(doc, raise))) notices.show(`Saved ${name}.`);
    await look();
  }

  $effect(() => void (succeeded && attempt(look)));
</script>

{#each offers as raise (raise.limit)}
  {const amount = $derived(amountInWords(raise.limit, raise.amount))}
  <Notice>
    Raising {limitNames[raise.limit]} to {amount} worked. With {name} as it is, the next run may be held again.
    {#snippet actions()}
      <Button small onclick={() => attempt(() => take(raise))}>Put {amount} in {name}</Button>
    {/snippet}
  </Notice>
{/each}
