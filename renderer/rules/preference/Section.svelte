<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { tick } from 'svelte';
  import { machinesInWords } from '../../../core/pool/match/preference-words.ts';
  import {
    favouredInWords,
    favourText,
    machineSettings,
    readRankTerms,
    setRankTerm,
    traitInWords,
  } from '../../../core/admin/machine-rank.ts';
  import type { JobTrait } from '../../../core/pool/match/try-rank.ts';
  import { configWith } from '../../../core/admin/preemption.ts';
  import type { Edit } from '../../../core/text.ts';
  import ExpressionInput from '../../builder/fields/ExpressionInput.svelte';
  import { poolConfig } from '../../builder/preference/live-preference.ts';
  import { useRules } from '../../documents/rules.svelte.ts';
  import { tabs } from '../../documents/tabs.svelte.ts';
  import { analyst, liveAnswer } from '../../state/analyst.svelte.ts';
  import Field from '../../ui/Field.svelte';
  import MenuButton from '../../ui/MenuButton.svelte';
  import Notice from '../../ui/Notice.svelte';
  import { RowKeys } from '../../ui/row-keys.ts';
  import RuleCard from '../RuleCard.svelte';
  import FavourFields from './FavourFields.svelte';
  import Preemption from './Preemption.svelte';

  const siteRules = useRules();
  let list: HTMLElement;
  const keys = new RowKeys();

  const settings = $derived(machineSettings(siteRules.text, siteRules.version));
  const reading = $derived(readRankTerms(settings));
  const terms = $derived('problem' in reading ? [] : reading);
  const ranges = $derived([settings.get('RANK')?.range ?? []].flat());
  const config = $derived(configWith(settings, poolConfig()));

  const trial = liveAnswer(async () => {
    const traits = terms.flatMap(({ favour }) => (favour?.trait.text ? favour.trait : []));
    const answer = await tabs.job.analysis.query('tryRank', { rank: settings.value('RANK') ?? '', traits, config });
    return { ...answer, labels: ['Your draft', ...traits.map((trait) => `A job like it ${traitInWords(trait)}`)] };
  });

  async function add(trait: JobTrait): Promise<void> {
    siteRules.edit(setRankTerm(settings, terms.length, favourText({ trait, points: 10, machines: [] })));
    await tick();
    list.lastElementChild?.querySelector('input')?.focus();
  }

  function removal(index: number): Edit[] {
    keys.remove(index);
    return setRankTerm(settings, index, '');
  }

  const items = [
    { label: 'By a word', hint: 'anywhere in the arguments', run: () => add({ by: 'word', text: '', anyCase: false }) },
    { label: 'By owner', hint: "one person's jobs", run: () => add({ by: 'owner', text: '' }) },
    { label: 'By tag', hint: 'such as a project', run: () => add({ by: 'tag', text: '', attribute: 'Project' }) },
  ];
</script>

<div class="stack">
  <p class="muted">
    A machine adds up a job's points, and takes the job with the most. HTCondor calls this the machine's RANK.
  </p>
  {#if 'problem' in reading}
    <Notice tone="error">Correct RANK in the text to use this form. {reading.problem}</Notice>
  {/if}
  <div class="stack" bind:this={list} hidden={!terms.length}>
    {#each terms as { text, subtracted, favour }, index (keys.at(index))}
      <RuleCard label="preference {index + 1}" {ranges} removal={() => removal(index)}>
        {#if favour}
          <FavourFields {favour} onfavour={(next) => siteRules.edit(setRankTerm(settings, index, favourText(next)))} />
        {:else}
          <strong>{subtracted ? 'Take off' : 'Add'} the value of</strong>
          <ExpressionInput
            label="Expression of preference {index + 1}"
            value={text}
            onvalue={(typed) => siteRules.edit(setRankTerm(settings, index, typed))}
          />
        {/if}
      </RuleCard>
    {/each}
  </div>
  <div><MenuButton icon={Plus} {items} disabled={'problem' in reading}>Add a preference</MenuButton></div>
  {#if terms.length && trial.value?.alreadyRanking.length}
    {const names = $derived(trial.value.alreadyRanking)}
    <Notice tone="warning">
      {machinesInWords(names)} already {names.length === 1 ? 'has' : 'have'} a RANK. On a machine that gets these settings,
      this one replaces it.
    </Notice>
  {/if}
</div>

{#if terms.length}
  <Preemption {settings} {config} partitionable={trial.value?.partitionable} />
  {#if trial.value?.jobs.length}
    <Field
      label={analyst.isSample ? 'In the sample pool' : 'In the pool as it is now'}
      help="As if every machine had these settings. Running jobs keep the points and safe time that they have now."
    >
      <dl class="card stack breaks">
        {#each trial.value.jobs as job, index (index)}
          <div>
            <dt>{trial.value.labels[index]}</dt>
            <dd class="muted">{favouredInWords(job)}</dd>
          </div>
        {/each}
      </dl>
    </Field>
  {/if}
{/if}
