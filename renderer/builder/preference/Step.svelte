<script lang="ts">
  import {
    moveSlider,
    readRank,
    setRankRest,
    sliderNames,
    sliders,
    TOP_POSITION,
    type Rank,
    type Slider as SliderName,
  } from '../../../core/forms/machines/rank.ts';
  import { diskInWords, memoryInWords } from '../../../core/words.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { analyst } from '../../state/analyst.svelte.ts';
  import Field from '../../ui/Field.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Slider from '../../ui/Slider.svelte';
  import CommandField from '../fields/CommandField.svelte';
  import ExpressionInput from '../fields/ExpressionInput.svelte';
  import { lastReadable } from '../fields/last-readable.svelte.ts';
  import UnreadableText from '../fields/UnreadableText.svelte';
  import Outcome from './Outcome.svelte';

  const draft = useJob();
  const looks: Record<SliderName, { label: string; amount: (value: number) => string }> = {
    speed: { label: 'Speed', amount: (kiloflops) => `${(kiloflops / 1e6).toFixed(1)} GFLOPS` },
    memory: { label: 'Memory', amount: memoryInWords },
    cores: { label: 'Cores', amount: String },
    disk: { label: 'Disk', amount: diskInWords },
    load: { label: 'Low load', amount: (load) => load.toFixed(1) },
  };

  const id = $props.id();
  const rank = lastReadable<Rank>((text) => readRank(draft.doc, analyst.pool, text));
  const hasSliders = $derived(rank.value.sliderText !== '');

  function rangeInPool(slider: SliderName): string {
    if (!analyst.pool) return '';
    const spread = analyst.pool.spreads[sliders[slider].attribute];
    if (!spread) return 'No machine reports it';
    const [least, most] = [spread.least, spread.most].map(looks[slider].amount) as [string, string];
    const unit = / \w+$/.exec(most)?.[0] ?? '';
    return least === most ? `${most} on all` : `${least.replace(unit, '')} to ${most}`;
  }
</script>

<fieldset class="stack" disabled={rank.unreadable !== undefined}>
  <CommandField
    label="How much does each matter?"
    commands={['rank']}
    help="A preference rules no machine out. HTCondor calls it rank."
  >
    <div class="card divided">
      {#each sliderNames as slider (slider)}
        {const position = $derived(rank.value.positions[slider])}
        <div class="slider">
          <div>
            <label for="{id}-{slider}">{looks[slider].label}</label>
            <p id="{id}-{slider}-range" class="small muted">{rangeInPool(slider)}</p>
          </div>
          <Slider
            id="{id}-{slider}"
            aria-describedby="{id}-{slider}-range"
            max={TOP_POSITION}
            value={position}
            onvalue={(next) => draft.edit(moveSlider(draft.doc, slider, next, analyst.pool))}
          />
          <span class={['position', { muted: !position }]} aria-hidden="true">{position || 'Off'}</span>
        </div>
      {/each}
    </div>
    {#if hasSliders && !rank.value.hint}
      <Notice>This rank was written by hand. Moving a slider rewrites the parts that the sliders show.</Notice>
    {/if}
  </CommandField>

  <Outcome />

  <div onfocusin={() => (draft.lit = ['rank'])}>
    <Field label="Anything else" help="An expression that is added to the sliders. A higher value is better.">
      <ExpressionInput
        label="Further rank"
        placeholder="Such as 10 * (HasMatlab =?= true)"
        value={rank.value.rest}
        onvalue={(text) => draft.edit(setRankRest(draft.doc, text))}
      />
    </Field>
  </div>
</fieldset>

{#if rank.unreadable}
  <UnreadableText command="rank" unreadable={rank.unreadable} />
{/if}

<style>
  fieldset {
    gap: inherit;
  }
  .card {
    padding-block: 2px;
  }
  .slider {
    display: grid;
    grid-template-columns: 124px 1fr 24px;
    align-items: center;
    gap: 12px;
    min-height: 40px;
  }
  .position {
    text-align: right;
    font-variant-numeric: tabular-nums;
  }
</style>
