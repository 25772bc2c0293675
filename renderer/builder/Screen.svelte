<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import { untrack } from 'svelte';
  import { stepOfCommand } from '../../core/steps.ts';
  import { useJob } from '../documents/job.svelte.ts';
  import TextPane from '../documents/TextPane.svelte';
  import Workbench from '../documents/Workbench.svelte';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import { steps } from './fields/steps.ts';
  import JobValues from './JobValues.svelte';
  import ProgramStep from './program/Step.svelte';
  import Toolbar from './Toolbar.svelte';

  /** Undefined for the window's first moments. */
  let { late }: { late: typeof import('./late-parts.ts') | undefined } = $props();

  const draft = useJob();
  const included = $derived(draft.doc.statements.find(({ kind }) => kind === 'include' || kind === 'use'));
  const jobs = $derived(!draft.isBlank && draft.analysis.result?.jobs);

  $effect(() => {
    const atCaret = stepOfCommand(draft.commandAtCaret);
    // Before it is placed the caret is at 0, and only entering the editor must not change the step.
    if (atCaret && draft.model.caret) draft.page = atCaret;
  });
  $effect(() => {
    if (late) untrack(() => draft.model.assist(late.assist(draft)));
  });
</script>

<Workbench label="Steps" pages={steps} diagnostics={draft.problems} pageOf={({ step }) => step}>
  {#snippet toolbar()}<Toolbar />{/snippet}
  {#snippet form(step, goTo)}
    {const Fields = $derived(late?.steps[`./${step.name}/Step.svelte`])}
    {const next = $derived(steps[steps.indexOf(step) + 1])}
    {#if included && step.name !== 'review'}
      <Notice>
        Line {included.line} brings in more commands. These fields do not show them, and one that comes later wins.
      </Notice>
    {/if}
    {#if step.name === 'program'}<ProgramStep Scripts={late?.Scripts} />{:else}<Fields />{/if}
    {#if next}
      <div><Button onclick={() => goTo(next)}>Next: {next.label} <ArrowRight size={14} /></Button></div>
    {/if}
  {/snippet}
  {#snippet text()}
    <TextPane
      label="The submit file"
      caption="Submit file"
      diagnostics={draft.problems}
      lit={draft.lit.flatMap((command) => draft.rangeOf(command) ?? [])}
    >
      {#if jobs}<JobValues {jobs} />{/if}
    </TextPane>
  {/snippet}
</Workbench>
{#if late}<late.Decks />{/if}
