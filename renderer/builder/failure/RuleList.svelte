<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { tick } from 'svelte';
  import { readAvoid, setAvoid, USUAL_AVOID_SECONDS } from '../../../core/forms/machines/insist.ts';
  import { bounded, isExitRule, ruleFor, USUAL_RETRY, type FailureRule } from '../../../core/forms/failure/rule.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { analyst, liveAnswer } from '../../state/analyst.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import DurationInput from '../../ui/DurationInput.svelte';
  import MenuButton from '../../ui/MenuButton.svelte';
  import Messages from '../../ui/Messages.svelte';
  import Notice from '../../ui/Notice.svelte';
  import { RowKeys } from '../../ui/row-keys.ts';
  import Select from '../../ui/Select.svelte';
  import { problemOf } from '../../ui/typing.svelte.ts';
  import EvictionSentence from './EvictionSentence.svelte';
  import ExitSentence from './ExitSentence.svelte';
  import MemorySentence from './MemorySentence.svelte';

  let { rules, onrules }: { rules: FailureRule[]; onrules: (rules: FailureRule[]) => void } = $props();

  const draft = useJob();
  const order = ['exit', 'crash', 'failure', 'time', 'memory', 'eviction'];
  const names = {
    exit: 'Exit code rule',
    crash: 'Crash rule',
    failure: 'Failure rule',
    time: 'Time rule',
    memory: 'Memory rule',
    eviction: 'Eviction rule',
  };
  const timeActions = [
    { value: 'hold', label: 'hold it for me' },
    { value: 'remove', label: 'remove it' },
  ] as const;
  let list: HTMLElement | null;
  /** Without a row, it is about the rule that could not be added. */
  let problem: { row?: number; message: string } | undefined = $state.raw();

  const keys = new RowKeys();
  const largest = liveAnswer(() => draft.analysis.query('largestMemory', undefined));
  const largestMb = $derived(analyst.pool && largest.value);

  // The exit rules are written together, and Perch writes no endless retry.
  const write = (touched: FailureRule, all: FailureRule[]): void =>
    onrules(isExitRule(touched) ? all.map(bounded) : all);

  function tryWriting(touched: FailureRule, all: FailureRule[], row?: number): boolean {
    const message = problemOf(() => write(touched, all));
    problem = message ? { row, message } : undefined;
    return !message;
  }

  function remove(row: number): void {
    if (tryWriting(rules[row]!, rules.toSpliced(row, 1))) keys.remove(row);
  }

  async function add(rule: FailureRule): Promise<void> {
    if (rule.when === 'memory') rule.mostMb = largestMb;
    const added = [...rules, rule].sort((a, b) => order.indexOf(a.when) - order.indexOf(b.when));
    if (!tryWriting(rule, added)) return;
    keys.insert(added.indexOf(rule));
    if (rule.when === 'crash' && !readAvoid(draft.doc)) draft.edit(setAvoid(draft.doc, USUAL_AVOID_SECONDS));
    await tick();
    list?.children[added.indexOf(rule)]?.querySelector<HTMLElement>('input, select')?.focus();
  }

  const offers: { label: string; hint: string; rule: FailureRule }[] = [
    { label: 'An exit code', hint: 'retry, hold or accept it', rule: { when: 'exit', codes: [], ...USUAL_RETRY } },
    { label: 'A crash', hint: 'retry on another machine', rule: { when: 'crash', ...USUAL_RETRY, times: 2 } },
    { label: 'Running too long', hint: 'hold or remove it', rule: { when: 'time', seconds: 4 * 3600, action: 'hold' } },
    { label: 'Out of memory', hint: 'retry with twice as much', rule: { when: 'memory', doublings: 2 } },
  ];
  const items = $derived(
    offers.map(({ label, hint, rule }) => ({
      label,
      hint,
      disabled: rule.when !== 'exit' && ruleFor(rules, rule.when) !== undefined,
      run: () => add({ ...rule }),
    })),
  );
</script>

<ul class="plain-list card divided" bind:this={list}>
  {#each rules as rule, row (keys.at(row))}
    {const type = (changed: FailureRule): void => write(rule, rules.with(row, changed))}
    {const choose = (changed: FailureRule): void => void tryWriting(rule, rules.with(row, changed), row)}
    <li>
      <div
        class="stack grow"
        role="group"
        aria-label={names[rule.when]}
        onfocusout={() => queueMicrotask(() => (problem = undefined))}
      >
        <Messages>
          {#if isExitRule(rule)}
            <ExitSentence {rule} {rules} {type} {choose} />
          {:else if rule.when === 'eviction'}
            <EvictionSentence {rule} {choose} />
          {:else if rule.when === 'time'}
            <div class="row wrap">
              <strong>If it runs for over</strong>
              <DurationInput
                label="Time limit"
                units={['minutes', 'hours', 'days']}
                seconds={rule.seconds}
                onseconds={(seconds) => type({ ...rule, seconds })}
              />
              <Select
                aria-label="What to do"
                value={rule.action}
                options={timeActions}
                onvalue={(action) => choose({ ...rule, action })}
              />
            </div>
          {:else}
            <MemorySentence {rule} {largestMb} {type} {choose} />
          {/if}
        </Messages>
        {#if problem?.row === row}<p class="small text-danger" role="alert">{problem.message}</p>{/if}
      </div>
      {#if rule.when !== 'failure' && rule.when !== 'eviction'}
        <Button
          look="subtle"
          icon={X}
          label="Remove this {names[rule.when].toLowerCase()}"
          onclick={() => remove(row)}
        />
      {/if}
    </li>
  {/each}
</ul>
<div><MenuButton icon={Plus} {items}>Add a rule</MenuButton></div>
{#if problem && problem.row === undefined}<div role="alert"><Notice tone="error">{problem.message}</Notice></div>{/if}

<style>
  ul:empty {
    display: none;
  }
  li {
    display: flex;
    align-items: start;
    padding: 8px 6px 8px 12px;
  }
  li > div,
  li :global(.row) {
    gap: 6px;
  }
  li :global(select) {
    width: auto;
    field-sizing: content;
  }
</style>
