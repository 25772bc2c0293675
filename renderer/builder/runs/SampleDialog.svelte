<script lang="ts">
  import { readWhole } from '../../../core/amounts.ts';
  import type { Interview } from '../../../core/forms/sweep/interview.ts';
  import { columnNames, definedNames } from '../../../core/forms/sweep/names.ts';
  import { ROWS_SAMPLE } from '../../../core/forms/sweep/refill.ts';
  import {
    MOST_DIGITS,
    readEnd,
    readSample,
    sampled,
    sampleText,
    type Sample,
    type Span,
  } from '../../../core/forms/sweep/sample.ts';
  import { sweepLimits, type Table } from '../../../core/forms/sweep/table.ts';
  import { markedValues } from '../../../core/submit/marked-comments.ts';
  import { listInWords, plural } from '../../../core/words.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Messages from '../../ui/Messages.svelte';
  import NumberInput from '../../ui/NumberInput.svelte';
  import RowList from '../../ui/RowList.svelte';
  import Select from '../../ui/Select.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import FillDialog, { type Filling } from './FillDialog.svelte';

  let fill: Filling = $props();
  const draft = useJob();
  const blank: Span = { name: '', from: '', to: '', scale: 'linear', digits: 4 };
  const newSeed = (): number => 1 + Math.floor(Math.random() * 99_999);
  // svelte-ignore state_referenced_locally (only where it opens)
  const names = fill.used?.length ? fill.used : [''];
  let sample: Sample = $state.raw(
    readSample(markedValues(draft.doc, ROWS_SAMPLE)[0]) ?? {
      rows: 20,
      seed: newSeed(),
      spans: names.map((name) => ({ ...blank, name })),
    },
  );
  const ready = $derived.by((): Sample => {
    const spans = sample.spans.filter(({ from, to }) => from && to);
    const safe = columnNames(
      spans.map(({ name }) => name),
      definedNames(draft.doc),
    );
    return { ...sample, spans: spans.map((span, place) => ({ ...span, name: safe[place]! })) };
  });
  const scales = [
    { value: 'linear', label: 'Linear' },
    { value: 'log', label: 'Log' },
  ] as const;
  const precisions = [
    { value: 'whole', label: 'Whole numbers' },
    ...Array.from({ length: MOST_DIGITS }, (_, less) => ({
      value: String(less + 1),
      label: plural(less + 1, 'digit'),
    })),
  ];

  function make(_: unknown, interview: Interview): Table | undefined {
    if (ready.spans.length === 0 || sample.spans.some(({ from, to }) => !from !== !to)) return undefined;
    const table = sampled(ready);
    const finer = ready.spans.filter(
      ({ digits }, place) =>
        digits !== 'whole' &&
        table.rows.some((row) => Number(Number(row[place]).toPrecision(digits)) !== Number(row[place])),
    );
    if (finer.length > 0)
      interview.say(
        `Some values of ${listInWords(finer.map(({ name }) => name))} have more digits, to stay in their part of the range.`,
      );
    return table;
  }
</script>

<FillDialog title="Latin hypercube sample" {make} notes={{ [ROWS_SAMPLE]: sampleText(ready) }} {...fill}>
  <Messages>
    <div class="row wrap">
      <NumberInput
        label="Number of rows"
        value={sample.rows}
        onvalue={(text) => (sample = { ...sample, rows: readWhole(text, 1, sweepLimits.rows) })}
      />
      rows, spread evenly over each range. The same seed gives the same rows:
      <NumberInput
        label="Seed"
        value={sample.seed}
        onvalue={(text) => (sample = { ...sample, seed: readWhole(text) })}
      />
      <Button look="link" onclick={() => (sample = { ...sample, seed: newSeed() })}>Another seed</Button>
    </div>
  </Messages>
  <RowList noun="range" {blank} rows={sample.spans} onrows={(spans) => (sample = { ...sample, spans })}>
    {#snippet row(span, change, number)}
      <TextInput
        mono
        aria-label="Name {number}"
        placeholder="Name"
        value={span.name}
        onvalue={(name) => change({ ...span, name })}
      />
      <TextInput
        mono
        aria-label="From {number}"
        placeholder="From"
        value={span.from}
        onvalue={(text) => change({ ...span, from: readEnd(text) })}
      />
      <TextInput
        mono
        aria-label="To {number}"
        placeholder="To"
        value={span.to}
        onvalue={(text) => change({ ...span, to: readEnd(text) })}
      />
      <Select
        aria-label="Scale {number}"
        style="flex: none; width: auto"
        options={scales}
        value={span.scale}
        onvalue={(scale) => change({ ...span, scale })}
      />
      <Select
        aria-label="Digits {number}"
        style="flex: none; width: auto"
        options={precisions}
        value={String(span.digits)}
        onvalue={(digits) => change({ ...span, digits: digits === 'whole' ? digits : Number(digits) })}
      />
    {/snippet}
  </RowList>
</FillDialog>
