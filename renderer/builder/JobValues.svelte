<!-- @component What the macros come to for any one job. -->
<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { readWhole } from '../../core/amounts.ts';
  import { useJob } from '../documents/job.svelte.ts';
  import { latestAnswer } from '../state/latest.svelte.ts';
  import Button from '../ui/Button.svelte';
  import { FieldScope } from '../ui/field-scope.svelte.ts';
  import Messages from '../ui/Messages.svelte';
  import TextInput from '../ui/TextInput.svelte';

  let { jobs }: { jobs: number } = $props();

  const draft = useJob();

  // Which job is looked at is no part of the file.
  new FieldScope({ isApart: true });

  let isOpen = $state(false);
  let wanted = $state(0);
  const number = $derived(Math.min(Math.max(wanted, 0), jobs - 1));
  const answer = latestAnswer(() => (isOpen ? draft.analysis.jobValues(number).catch(() => undefined) : undefined));
  const job = $derived(answer.value);
  const shown = $derived(
    Object.entries({ ...job?.row, ...job?.values }).filter(
      ([key, value]) => key !== 'arguments' && key !== 'requirements' && value !== (draft.value(key) ?? ''),
    ),
  );
</script>

<Messages>
  <div class="bar row small">
    <Button look="link" small aria-expanded={isOpen} onclick={() => (isOpen = !isOpen)}>
      {isOpen ? 'Hide' : 'Show'} a job’s values
    </Button>
    <span class="grow"></span>
    {#if isOpen}
      <Button
        look="subtle"
        small
        icon={ChevronLeft}
        label="Previous job"
        disabled={number <= 0}
        onclick={() => (wanted = number - 1)}
      />
      Job
      <span class="number">
        <TextInput
          aria-label="Job number"
          inputmode="numeric"
          value={String(number)}
          onvalue={(text) => (wanted = readWhole(text, 0, jobs - 1))}
        />
      </span>
      (0 to {jobs - 1})
      <Button
        look="subtle"
        small
        icon={ChevronRight}
        label="Next job"
        disabled={number >= jobs - 1}
        onclick={() => (wanted = number + 1)}
      />
    {/if}
  </div>
</Messages>
{#if isOpen && job}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
  <section class="values" tabindex="0" aria-label="The job’s values">
    <dl class="mono">
      {#if job.arguments.length}
        <dt>arguments</dt>
        <dd>
          {#each job.arguments as argument, index (index)}<span class="argument">{argument}</span>{/each}
        </dd>
      {/if}
      {#each shown as [key, value] (key)}
        <dt>{key}</dt>
        <dd>{value}</dd>
      {/each}
      <dt>requirements</dt>
      <dd>{job.requirements}</dd>
    </dl>
  </section>
{/if}

<style>
  .bar {
    --control-height: 24px;
    gap: 6px;
    padding: 3px 6px;
    border-top: 1px solid var(--line);
    white-space: nowrap;
  }
  .number {
    width: 60px;
  }
  .number :global(input) {
    padding: 2px 6px;
  }
  .values {
    max-height: 35%;
    padding: 0 14px 8px;
    overflow: auto;
    outline-offset: -2px;
  }
  dl {
    display: grid;
    grid-template-columns: fit-content(40%) 1fr;
    gap: 2px 14px;
  }
  dt {
    color: var(--code-command);
    overflow-wrap: break-word;
  }
  dd {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .argument {
    display: inline-block;
    min-height: 1lh;
    margin: 0 4px 2px 0;
    padding: 0 5px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    vertical-align: top;
  }
</style>
