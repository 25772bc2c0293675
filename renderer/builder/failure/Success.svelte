<!-- @component What a job must do besides exiting well, for programs that exit with 0 whatever happens. -->
<script lang="ts">
  import { readLimits, setLimits } from '../../../core/study/success/limits.ts';
  import { readSuccess, setSuccess, type SuccessRule } from '../../../core/study/success/rules.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Checkbox from '../../ui/Checkbox.svelte';
  import Field from '../../ui/Field.svelte';
  import Notice from '../../ui/Notice.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import ValueLimits from './ValueLimits.svelte';

  const draft = useJob();
  const id = $props.id();
  const fields: { rule: SuccessRule; label: string; placeholder: string }[] = [
    { rule: 'failureText', label: 'It has failed if it prints', placeholder: 'licence error | diverged' },
    { rule: 'text', label: 'It must print', placeholder: 'Solution converged' },
    { rule: 'textIn', label: 'Look for that text in', placeholder: 'Its output and errors' },
    { rule: 'file', label: 'It must make the file', placeholder: 'result-$(Process).dat' },
  ];

  let isOpened = $state(false);
  const rules = $derived(readSuccess(draft.doc));
  const isOn = $derived(isOpened || Object.keys(rules).length > 0 || readLimits(draft.doc).length > 0);
  const lacksOutput = $derived(
    (rules.text || rules.failureText) && !rules.textIn && !draft.value('output') && !draft.value('error'),
  );

  function turn(on: boolean): void {
    isOpened = on;
    if (!on)
      draft.edit([...fields.flatMap(({ rule }) => setSuccess(draft.doc, rule, '')), ...setLimits(draft.doc, [])]);
  }
</script>

<div class="stack" style:gap="8px">
  <Checkbox checked={isOn} onvalue={turn}>The exit code isn’t enough to tell that it worked</Checkbox>
  {#if isOn}
    <div class="pair" onfocusin={() => (isOpened = true)}>
      {#each fields as { rule, label, placeholder } (rule)}
        <Field {label} id="{id}-{rule}">
          <TextInput
            id="{id}-{rule}"
            {placeholder}
            spellcheck="false"
            value={rules[rule] ?? ''}
            onvalue={(text) => draft.edit(setSuccess(draft.doc, rule, text))}
          />
        </Field>
      {/each}
    </div>
    <div onfocusin={() => (isOpened = true)}><ValueLimits /></div>
    {#if lacksOutput}
      <Notice tone="warning">
        What the job prints is not kept, so it can’t be searched.
        {#snippet actions()}
          <Button small onclick={() => draft.set({ output: 'job-$(Process).out', error: 'job-$(Process).err' })}>
            Keep it
          </Button>
        {/snippet}
      </Notice>
    {/if}
    <p class="small muted">
      Perch checks these when a job ends, for “Resubmit failed”. HTCondor’s own retries see only the exit code.
    </p>
  {/if}
</div>
