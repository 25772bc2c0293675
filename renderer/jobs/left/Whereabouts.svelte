<!-- @component Says which of a submission's results are not in their usual places, and what made way for them. -->
<script lang="ts">
  import type { Away, Whereabouts } from '../../../core/study/result-files.ts';
  import type { Submission } from '../../../core/study/submission.ts';
  import { awayInWords, leftOverInWords } from '../../../core/study/plan/left-words.ts';
  import { basename, dirname } from '../../../core/submit/paths.ts';
  import { plural } from '../../../core/words.ts';
  import { perch } from '../../state/bridge.ts';
  import { computer } from '../../state/computer.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';
  import { filesMoved } from '../shared/moves.svelte.ts';

  interface Props {
    submission: Submission;
    whereabouts?: Whereabouts;
    /** It is on the screen of the submission that it reruns, which tells of the folder and of its own results. */
    isRerun?: boolean;
    /** It is on its study's screen, which tells only of a folder that has moved. */
    onlyIfMissing?: boolean;
  }

  let { submission, whereabouts = $bindable(), isRerun = false, onlyIfMissing = false }: Props = $props();

  const nameOf = (folder: string | null): string => `“${basename(folder ?? '', computer.platform)}”`;
  const toneOf = ({ fate }: Away): 'error' | 'info' | 'warning' =>
    fate === 'lost' ? 'error' : fate === 'rerun' || fate === 'newer' ? 'info' : 'warning';

  let looks = 0;
  async function look(): Promise<void> {
    const turn = ++looks;
    const found = await attempt(() => perch.whereabouts(submission.id));
    if (turn === looks) whereabouts = found;
  }

  $effect(() => {
    filesMoved();
    void look();
    return () => looks++;
  });

  async function locate(missing: string): Promise<void> {
    const { id, state: sent } = submission;
    const start = dirname(missing, computer.platform);
    const [to] = await perch.choosePaths({ title: `Where is ${nameOf(missing)} now?`, kind: 'folder', start });
    if (!to) return;
    await perch.relocateFolder({ submission: id, to });
    await look();
    if (sent === 'submitted') await perch.resumeFetching(id);
  }
</script>

<!-- Folders are renamed in another program. -->
<svelte:window onfocus={look} />

{#snippet show(folder: string)}<Button small onclick={() => attempt(() => perch.reveal(folder))}>Show</Button>{/snippet}

{#if whereabouts?.missingFolder && !isRerun}
  {const missing = $derived(whereabouts.missingFolder)}
  <Notice tone={submission.failure ? 'error' : 'warning'}>
    <span title={missing}>The folder {nameOf(missing)} has been renamed, moved or deleted.</span>
    {#if submission.state === 'submitted'}Results wait on the access point until Perch knows where it is.{/if}
    {#snippet actions()}<Button small onclick={() => attempt(() => locate(missing))}>Locate…</Button>{/snippet}
  </Notice>
{:else if whereabouts && !onlyIfMissing}
  {const { earlier, leftOver, replaced } = $derived(whereabouts)}
  {#each whereabouts.away.filter(({ fate }) => fate !== 'unsaved') as away (away.fate)}
    <Notice tone={toneOf(away)}>
      {awayInWords(away, nameOf(away.folder))}
      {#snippet actions()}{#if away.folder}{@render show(away.folder)}{/if}{/snippet}
    </Notice>
  {/each}
  {#if leftOver.length}<Notice tone="warning">{leftOverInWords(leftOver)}</Notice>{/if}
  {#if earlier[0] && !isRerun}
    <Notice>
      Earlier results have moved to {nameOf(earlier[0])}{earlier[1]
        ? ` and ${plural(earlier.length - 1, 'other folder')}`
        : ''}.
      {#snippet actions()}{@render show(earlier[0]!)}{/snippet}
    </Notice>
  {/if}
  {#if replaced}
    <Notice>
      The files that these results replaced are kept in {nameOf(replaced)}.
      {#snippet actions()}{@render show(replaced)}{/snippet}
    </Notice>
  {/if}
{/if}
