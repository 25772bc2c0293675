<script lang="ts">
  import { bounded, MOST_RETRIES, USUAL_RETRY } from '../../../core/forms/failure/rule.ts';
  import type { ExitRule, Response, Retry, FailureRule } from '../../../core/forms/failure/rule.ts';
  import { failureInWords } from '../../../core/forms/failure/words.ts';
  import { readWhole } from '../../../core/amounts.ts';
  import { exitCodeTexts, readExitCodes } from '../../../core/forms/failure/exit-codes.ts';
  import Button from '../../ui/Button.svelte';
  import DurationInput from '../../ui/DurationInput.svelte';
  import NumberInput from '../../ui/NumberInput.svelte';
  import Select from '../../ui/Select.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import type { SentenceProps } from './sentence.ts';

  let { rule, rules, type, choose }: SentenceProps<ExitRule> & { rules: FailureRule[] } = $props();

  const actions = $derived([
    { value: 'retry', label: 'try again' },
    { value: 'hold', label: 'hold it for me' },
    ...(rule.when === 'exit' ? [{ value: 'succeed', label: 'count it as success' } as const] : []),
    { value: 'give-up', label: 'give up' },
  ] as const);
  const endings = [
    { value: 'give-up', label: 'give up' },
    { value: 'hold', label: 'hold it for me' },
  ] as const;

  function respond(action: Response['action']): void {
    const ending = rule.when === 'exit' ? { when: rule.when, codes: rule.codes } : { when: rule.when };
    choose({ ...ending, ...(action === 'retry' ? USUAL_RETRY : { action }) });
  }

  const retry = (changed: Partial<Retry>): FailureRule => ({ ...rule, ...changed }) as FailureRule;
</script>

<div class="row wrap">
  {#if rule.when === 'exit'}
    <strong>If it ends with exit code</strong>
    <TextInput
      aria-label="Exit codes"
      placeholder="1, 2"
      spellcheck="false"
      style="field-sizing: content; width: auto; min-width: 56px; max-width: 240px"
      value={exitCodeTexts(rule.codes).join(', ')}
      onvalue={(text) => type({ ...rule, codes: readExitCodes(text) } as FailureRule)}
    />
  {:else}
    <strong>If it {rule.when === 'crash' ? 'crashes' : failureInWords(rules)}</strong>
  {/if}
  <Select aria-label="What to do" value={rule.action} options={actions} onvalue={respond} />
</div>
{#if rule.action === 'retry'}
  <div class="row wrap">
    {#if rule.times === undefined}
      <span class="text-warning">with no limit, so it can run for ever.</span>
      <Button small onclick={() => choose(bounded(rule))}>Limit it to {USUAL_RETRY.times} times</Button>
    {:else}
      <span class="row">
        at most
        <NumberInput
          label="Most retries"
          value={rule.times}
          onvalue={(text) => type(retry({ times: readWhole(text, 1, MOST_RETRIES) }))}
        />
        {rule.times === 1 ? 'time' : 'times'},
      </span>
      <span class="row">
        <DurationInput
          label="Minutes apart"
          seconds={rule.pauseSeconds}
          onseconds={(pauseSeconds) => type(retry({ pauseSeconds }))}
        />
        min apart,
      </span>
      <span class="row">
        then
        <Select
          aria-label="After the last retry"
          value={rule.afterwards}
          options={endings}
          onvalue={(afterwards) => choose(retry({ afterwards }))}
        />
      </span>
    {/if}
  </div>
{/if}
