// The oracle evaluates each slot by itself, with no Matcher and no bitsets.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluateAttribute, evaluateLine } from '../../../core/classad/evaluation/evaluate.ts';
import { whenEmpty } from '../../../core/pool/match/slot.ts';
import { applyEdits } from '../../../core/text.ts';
import { jobOf, jobText } from '../../support/matching.ts';
import { explained, sample } from './support.ts';

const condition = fc.oneof(
  fc
    .constantFrom('ws-02.example.test', 'node-03.example.test', 'gpu-01', 'rig-03', 'cad-9.example.test')
    .map((name) => `Machine == "${name}"`),
  fc.constantFrom(
    'OpSys == "WINDOWS"',
    'OpSys == "LINUX"',
    'Arch == "INTEL"',
    'OpSysVer == 601',
    'Memroy > 1',
    'Department == "test"',
    'Department != "computing"',
    '(TotalCpus < 8 || TotalGPUs > 0)',
  ),
  fc
    .tuple(fc.constantFrom('>', '>=', '<'), fc.integer({ min: 1, max: 300 }))
    .map(([operator, size]) => `TotalMemory ${operator} ${size * 1000}`),
  fc
    .tuple(fc.constantFrom('>=', '<='), fc.integer({ min: 1, max: 70 }))
    .map(([operator, cores]) => `TotalCpus ${operator} ${cores}`),
);
const job = fc
  .tuple(
    fc.array(condition, { minLength: 1, maxLength: 4 }),
    fc.constantFrom(1, 7, 48, 200, 400),
    fc.constantFrom(1, 8, 40),
    fc.constantFrom(0, 0, 2),
  )
  .map(([conditions, memory, cores, gpus]) =>
    jobText(
      `requirements = ${conditions.join(' && ')}\nrequest_memory = ${memory} GB\nrequest_cpus = ${cores}\nrequest_gpus = ${gpus}`,
    ),
  );

const accepts = (my, target) => evaluateAttribute('requirements', { my, target }) === true;
const fitting = ({ ad }) =>
  sample.machines.filter(({ slots }) => slots.map(whenEmpty).some((slot) => accepts(ad, slot) && accepts(slot, ad)))
    .length;
const subsets = (items, size) =>
  size ? items.flatMap((item, at) => subsets(items.slice(at + 1), size - 1).map((rest) => [item, ...rest])) : [[]];

test('no smaller set than the conflict is unsatisfiable, and every offer fits the machines it says', () => {
  const seen = { conflicts: 0, offers: 0 };
  const property = fc.property(job, (text) => {
    const { conditions, offers, groups } = explained(sample, text);
    const made = jobOf(text);
    expect(groups.free + groups.busy).toBe(fitting(made));
    const passes = new Map(
      conditions.map((each) => [
        each,
        sample.slots.map((slot) => evaluateLine(each.text, { my: made.ad, target: whenEmpty(slot) }).value === 'true'),
      ]),
    );
    const isMet = (set) => sample.slots.some((_, at) => set.every((each) => passes.get(each)[at]));
    const conflict = conditions.filter(({ inConflict }) => inConflict);
    expect(conflict.length === 0).toBe(isMet(conditions));
    if (!conflict.length) return;
    seen.conflicts++;
    expect(isMet(conflict)).toBe(false);
    expect(subsets(conditions, conflict.length - 1).every(isMet)).toBe(true);
    for (const { edits, fit } of offers) {
      seen.offers++;
      expect(fit).toBeGreaterThan(0);
      expect(fitting(jobOf(applyEdits(text, edits)))).toBe(fit);
    }
  });
  fc.assert(property, { seed: 4, numRuns: 80 });
  expect(seen.conflicts).toBeGreaterThan(40);
  expect(seen.offers).toBeGreaterThan(40);
}, 60_000);
