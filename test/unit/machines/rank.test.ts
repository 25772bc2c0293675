import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeRank, moveSlider, readRank, setRankRest, sliderNames } from '../../../core/forms/machines/rank.ts';
import { numberOf } from '../../../core/classad/evaluation/attributes.ts';
import { ClassAd } from '../../../core/classad/classad.ts';
import { evaluateAttribute } from '../../../core/classad/evaluation/evaluate.ts';
import { whenEmpty } from '../../../core/pool/match/slot.ts';
import { summarize } from '../../../core/pool/match/summary.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { commandValue } from '../../../core/submit/edit.ts';
import { edited, jobOf, jobText, samplePool } from '../../support/matching.ts';

const sample = await samplePool();
const pool = summarize(sample);
const otherPool = { ...pool, spreads: { KFlops: { least: 0, most: 5000 } } };
const slots = sample.machines.map(({ slots }) => whenEmpty(slots[0]));

const read = (text, on = pool) => readRank(parseDocument(text), on);
const move = (slider, position) => (doc) => moveSlider(doc, slider, position, pool);
const rankOf = (text) => commandValue(parseDocument(text), 'rank');
function scores(text, targets = slots, version = '23.9.6') {
  const my = jobOf(text).ad;
  return targets.map((target) => evaluateAttribute('rank', { my, target, version }));
}
const span = (values) => Math.max(...values) - Math.min(...values);

test('any moves read back on any pool, and score each machine by its place in the spreads', () => {
  const moves = fc.array(fc.tuple(fc.constantFrom(...sliderNames), fc.nat(10)));
  const attributes = { speed: 'kflops', memory: 'memory', cores: 'cpus', disk: 'disk', load: 'loadavg' };
  const share = (slider, index) => {
    const values = slots.map((slot) => numberOf(slot, attributes[slider]));
    return ((values[index] - values[0]) / span(values)) * (slider === 'load' ? -1 : 1);
  };
  const property = fc.property(moves, fc.nat(slots.length - 1), (made, index) => {
    const text = edited(jobText(), ...made.map(([slider, position]) => move(slider, position)));
    const positions = Object.fromEntries([...sliderNames.map((slider) => [slider, 0]), ...made]);
    expect(read(text, otherPool)).toMatchObject({ positions, rest: '' });
    const [first, other] = scores(text, [slots[0], slots[index]]);
    const expected = sliderNames.reduce((sum, slider) => sum + positions[slider] * share(slider, index), 0);
    expect(Math.abs(other - first - expected)).toBeLessThan(0.1);
  });
  fc.assert(property, { seed: 4 });
});

test.each(sliderNames)('%s pulls as hard as any other, and is safe without its attribute', (slider) => {
  const text = edited(jobText(), move(slider, 6));
  expect(span(scores(text))).toBeCloseTo(6, 1);
  expect(scores(text, slots, '25.7.2')).toEqual(scores(text));
  expect(scores(text, [new ClassAd()])).toEqual([0]);
});

test('the last slider to go off takes the line and its hint along', () => {
  expect(edited(jobText(), move('cores', 3), move('cores', 0))).toBe(jobText());
});

test('a hint counts only while it regenerates the expression', () => {
  const text = edited(jobText(), move('speed', 4));
  expect(read(text).hint).toMatch(/^speed 4 per \d+$/);
  expect(read(text.replace('rank = 4', 'rank = 7'))).toMatchObject({ hint: undefined, positions: { speed: 7 } });
  expect(read(text.replace('speed 4', 'speed 9'))).toMatchObject({ hint: undefined, positions: { speed: 4 } });
});

test.each([
  ['kflops + memory*1024', { speed: 1, memory: 10 }, ''],
  ['(TARGET.Cpus - 32 * LoadAvg)', { cores: 10, load: 4 }, ''],
  ['Memory - Cpus', { memory: 10, cores: 0 }, '0 - Cpus'],
  ['Mips + KFlops/1000 +(Machine=="a")*$(bonus)', { speed: 10 }, 'Mips +(Machine=="a")*$(bonus)'],
  ['Memory >= 64', { memory: 0 }, 'Memory >= 64'],
  ['MY.Memory', { memory: 0 }, 'MY.Memory'],
])('rank = %s', (expression, positions, rest) => {
  expect(read(jobText(`rank = ${expression}`))).toMatchObject({ positions, rest });
});

test('a move keeps the other terms, and the weight of the sliders beside them', () => {
  const before = jobText('rank = 500*(Machine=="none") + kflops');
  const text = edited(before, move('speed', 5));
  expect(read(text, otherPool)).toMatchObject({ positions: { speed: 5 }, rest: '500*(Machine=="none")' });
  expect(span(scores(text)) / span(scores(before).map(Number))).toBeCloseTo(0.5, 2);
  expect(rankOf(edited(jobText('rank = Memory >= 64'), move('cores', 1)))).toMatch(/^\(Memory >= 64\) \+ 1 \*/);
});

test('editing the rest does not rescale the sliders', () => {
  const before = edited(jobText(), (doc) => moveSlider(doc, 'speed', 2, otherPool));
  const text = edited(before, (doc) => setRankRest(doc, 'Mips'));
  expect(text).toBe(before.replace('rank = ', 'rank = Mips + '));
  expect(read(text).positions.speed).toBe(2);
});

test('unreadable text is never written over', () => {
  expect(edited(jobText('rank = kflops +'), move('speed', 1))).toBe(jobText('rank = kflops +'));
});

test('the preference in sentences', () => {
  const text = edited(jobText('rank = Mips'), move('cores', 2), move('load', 2), move('speed', 9));
  expect(describeRank(parseDocument(text))).toEqual([
    'It prefers machines with a faster processor, then more cores and less load.',
    'It also prefers machines that score high on: Mips',
  ]);
  expect(describeRank(parseDocument(jobText()))).toEqual([]);
});
