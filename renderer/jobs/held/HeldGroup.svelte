<!-- @component The jobs that are held for one cause, with its fix. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import type { HeldGroup } from '../../../core/study/hold-facts.ts';
  import { fixInWords } from '../../../core/study/holds/amounts.ts';
  import { history } from '../../state/history.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import FailureText from '../../ui/FailureText.svelte';
  import MenuButton from '../../ui/MenuButton.svelte';
  import { jobActions } from './actions.svelte.ts';
  import AmountDialog from './AmountDialog.svelte';

  interface Props {
    submission: number;
    group: HeldGroup;
    isOpen: boolean;
    ontoggle: () => void;
  }

  let { submission, group, isOpen, ontoggle }: Props = $props();
  const { title, advice, fix, procs, example } = $derived(group);
  const choice = $derived({ submission, procs });
  let isChoosingAmount = $state(false);

  /** From a study's table, it leads to the submission's. */
  async function select(): Promise<void> {
    const chosen = procs;
    if (!history.selected) await history.reveal(submission);
    history.chosenJobs = chosen;
  }

  const others = $derived([
    ...(fix?.kind === 'raise' ? [{ label: 'Raise to another amount…', run: () => (isChoosingAmount = true) }] : []),
    ...([{ kind: 'send-files' }, { kind: 'release' }] as const)
      .filter(({ kind }) => kind !== fix?.kind && !(kind === 'release' && group.holdsAgain))
      .map((other) => ({ label: fixInWords(other), run: () => jobActions.fix(other, choice) })),
    { label: 'Select in the table', run: select },
    { label: 'Remove', run: () => jobActions.run('remove', choice) },
  ]);
</script>

<div class="group" role="group" aria-label={title}>
  <div class="row wrap">
    <button type="button" class="title row" aria-expanded={isOpen} onclick={ontoggle}>
      {#if isOpen}<ChevronDown size={16} />{:else}<ChevronRight size={16} />{/if}
      <span><b>{procs.length.toLocaleString('en')} held</b> · {title}</span>
    </button>
    {#if fix}
      <Button
        small
        disabled={jobActions.isBusy}
        onclick={({ detail: clicks }) => clicks < 2 && jobActions.fix(fix, choice)}
      >
        {fixInWords(fix)}
      </Button>
    {/if}
    <MenuButton small look="subtle" icon={Ellipsis} label="Other choices" items={others} disabled={jobActions.isBusy} />
  </div>
  {#if isOpen}
    <div class="about">
      {#if example.lastWords}
        <figure>
          <figcaption class="small muted truncate">
            The end of the {example.lastWords.stream === 'stderr' ? 'error output' : 'output'} of {example.label}
          </figcaption>
          <pre>{example.lastWords.text}</pre>
        </figure>
      {/if}
      <FailureText message={advice} detail={example.reason} />
    </div>
  {/if}
</div>

{#if isChoosingAmount && fix?.kind === 'raise'}
  <AmountDialog
    limit={fix.limit}
    from={group.raisedFrom ?? 0}
    proposed={fix.amount}
    onclose={(amount) => {
      isChoosingAmount = false;
      if (amount) void jobActions.fix({ ...fix, amount }, choice);
    }}
  />
{/if}

<style>
  .group {
    padding: 5px 6px;
  }
  .title {
    flex: 1 1 200px;
    gap: 4px;
    padding: 0;
    border: 0;
    background: none;
    text-align: left;
  }
  .about {
    padding: 2px 4px 0 20px;
    overflow-wrap: anywhere;
  }
  pre {
    margin: 2px 0 4px;
    padding: 4px 8px;
    border-radius: var(--radius);
    background: var(--card);
    white-space: pre-wrap;
  }
</style>
