<!-- @component Shows how a submission's file or rows have changed since, and asks which version to run. -->
<script lang="ts" module>
  export type Answer = 'now' | 'all now' | 'as it was';
</script>

<script lang="ts">
  import { EditorState } from '@codemirror/state';
  import type { Difference as Changed } from '../../core/study/plan/changes.ts';
  import type { FileChanges } from '../../core/api/reruns.ts';
  import { listInWords } from '../../core/words.ts';
  import Difference, { differenceFrom } from '../editor/Difference.svelte';
  import { submitLanguage } from '../editor/submit-language.ts';
  import { TextModel } from '../editor/text-model.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Notice from '../ui/Notice.svelte';

  interface Props {
    fileName: string;
    changes: FileChanges;
    /** The new text is the builder's, and is saved before it runs. */
    isUnsaved: boolean;
    onanswer: (answer: Answer | undefined) => void;
  }

  let { fileName, changes, isUnsaved, onanswer }: Props = $props();

  const { differences, isPart, jobsLeft, casesGone, whole } = $derived(changes);
  const labels: Record<Answer, string> = {
    now: 'Resubmit as it is now',
    'all now': 'Resubmit all as it is now',
    'as it was': 'Resubmit as it was',
  };
  const answers: Answer[] = $derived([
    ...(!isPart || jobsLeft ? (['now'] as const) : []),
    ...(isPart && whole !== undefined ? (['all now'] as const) : []),
    'as it was',
  ]);

  function modelOf({ name, was, now }: Changed): TextModel {
    const shown = [name === fileName ? submitLanguage : [], differenceFrom(was, 2), EditorState.readOnly.of(true)];
    return new TextModel(`Changes to ${name}`, shown, now);
  }
</script>

<Dialog
  title="{listInWords(differences.map(({ name }) => name))} changed after this was submitted"
  wide
  oncancel={() => onanswer(undefined)}
  onsubmit={() => onanswer(answers[0])}
>
  <p class="muted">
    Green lines are new, and red ones are what was submitted.
    {isUnsaved ? 'The changes are in the builder, and running them saves them.' : ''}
  </p>
  {#each differences as difference (difference)}
    {#if differences.length > 1}<h2>{difference.name}</h2>{/if}
    <Difference model={modelOf(difference)} />
  {/each}
  {#if casesGone}
    <Notice tone="warning">With this change, {casesGone}</Notice>
  {:else if isPart}
    <Notice>Jobs that are not run again keep their results from before this change.</Notice>
  {/if}
  {#snippet actions()}
    <Button look="primary" type="submit" autofocus>{labels[answers[0]!]}</Button>
    {#each answers.slice(1) as answer (answer)}<Button onclick={() => onanswer(answer)}>{labels[answer]}</Button>{/each}
    <Button onclick={() => onanswer(undefined)}>Cancel</Button>
  {/snippet}
</Dialog>
