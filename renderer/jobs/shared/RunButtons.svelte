<!-- @component "Run 7 of 30", with why on request and "Run all 30" beside it. A file with nothing to spare has one button. -->
<script lang="ts">
  import Send from '@lucide/svelte/icons/send';
  import { dueCount, dueInWords, runsOnlyDue, type Due } from '../../../core/study/provenance/due.ts';
  import { questions } from '../../state/question.svelte.ts';
  import Button from '../../ui/Button.svelte';

  interface Props {
    due: Due | undefined;
    /** What the button says while it sends. */
    busy: string | false;
    /** Names the keys that do the same. */
    hasKeys?: boolean;
    onrun: (which: 'due' | 'all') => unknown;
  }

  let { due, busy, hasKeys = false, onrun }: Props = $props();

  const isStudy = $derived(due?.hasRuns && due.cases > 1);
  const count = $derived(due ? dueCount(due) : 0);
  const all = $derived(due?.problem ? 'Run all' : `Run all ${due?.cases.toLocaleString('en')}`);
  const label = $derived.by(() => {
    if (!due || !isStudy) return 'Submit';
    if (due.problem) return 'Run what changed';
    if (count === due.cases) return all;
    return count ? `Run ${count.toLocaleString('en')} of ${due.cases.toLocaleString('en')}` : 'Submit again';
  });

  async function explain(shown: Due): Promise<void> {
    const answer = await questions.ask({
      title: 'What would run, and why',
      text: `${dueInWords(shown)}.${count < shown.cases ? ' The other cases are left as they are.' : ''}`,
      lines: shown.reasons,
      answers: [label],
    });
    if (answer) onrun('due');
  }
</script>

{#if due && isStudy && !busy}
  {#if count && !due.problem}
    <Button look="link" title={dueInWords(due)} onclick={() => explain(due)}>What changed?</Button>
  {:else if !due.problem}
    <span class="muted" title={dueInWords(due)}>{due.underWay ? 'In the pool' : 'Up to date'}</span>
  {/if}
  {#if due.problem || (count && count < due.cases)}
    <Button
      title={hasKeys ? 'Ctrl+Shift+Enter' : undefined}
      onclick={({ detail: clicks }) => clicks < 2 && onrun('all')}
    >
      {all}
    </Button>
  {/if}
{/if}
<Button
  look={hasKeys || runsOnlyDue(due) ? 'primary' : 'plain'}
  icon={Send}
  title={hasKeys ? 'Ctrl+Enter' : undefined}
  disabled={Boolean(busy)}
  onclick={({ detail: clicks }) => clicks < 2 && onrun(runsOnlyDue(due) ? 'due' : 'all')}
>
  {busy || label}
</Button>
