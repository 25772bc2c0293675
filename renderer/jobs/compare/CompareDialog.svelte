<!-- @component Two runs side by side. Given one, it offers the other runs of its case. -->
<script lang="ts">
  import type { Run } from '../../../core/study/standing.ts';
  import { perch } from '../../state/bridge.ts';
  import { latestAnswer } from '../../state/latest.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import Field from '../../ui/Field.svelte';
  import Select from '../../ui/Select.svelte';
  import { comparing } from '../shared/comparing.svelte.ts';
  import { jobLooks, timeInWords } from '../shared/states.ts';
  import Comparison from './Comparison.svelte';

  let { one, other }: { one: Run; other: Run | undefined } = $props();

  const id = $props.id();
  const close = (): void => void (comparing.runs = undefined);
  const ofCase = latestAnswer(() => (other ? [] : perch.runsOfCase(one)));
  const others = $derived(ofCase.value?.filter(({ submission }) => submission !== one.submission) ?? []);
  let chosen: string | undefined = $state();
  const partner = $derived(
    other ??
      others.find(({ submission }) => String(submission) === chosen) ??
      others.find(({ submission }) => submission < one.submission) ??
      others.at(-1),
  );
  const compared = latestAnswer(async () => {
    if (!partner) return undefined;
    const runs: [Run, Run] = other || one.submission < partner.submission ? [one, partner] : [partner, one];
    return { runs, comparison: await perch.compareRuns(runs) };
  });
</script>

<Dialog title="Compare two runs" wide oncancel={close} onsubmit={close}>
  {#if partner && !other}
    <Field label="Compare submission {one.submission}’s run with" {id}>
      <Select
        {id}
        value={String(partner.submission)}
        options={others.map(({ submission, submittedAt, state }) => ({
          value: String(submission),
          label: `Submission ${submission}, ${timeInWords(submittedAt)}: ${jobLooks[state].word.toLowerCase()}`,
        }))}
        onvalue={(value) => (chosen = value)}
      />
    </Field>
  {:else if !other && ofCase.value}
    <p>This case has run only once. To compare it with another case, select both rows.</p>
  {/if}
  {#if compared.value}{#key compared.value}<Comparison {...compared.value} />{/key}{/if}
  {#snippet actions()}<Button look="primary" type="submit" autofocus>Close</Button>{/snippet}
</Dialog>
