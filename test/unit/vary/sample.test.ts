import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readEnd, readSample, sampled, sampleText } from '../../../core/forms/sweep/sample.ts';

test('a stored sample gives the same rows in every release', () => {
  const text =
    '5 rows, seed 42; load 100 to 500 linear, 3 digits; nu 1e-6 to 0.01 log, 2 digits; n 1 to 8 linear, whole';
  expect(sampleText(readSample(text))).toBe(text);
  expect(sampled(readSample(text)).rows.map((row) => row.join(' '))).toMatchInlineSnapshot(`
    [
      "424 0.000032 7",
      "308 0.0000038 2",
      "156 0.000074 8",
      "185 0.00032 4",
      "378 0.0068 5",
    ]
  `);
  expect(sampled({ ...readSample(text), seed: 43 })).not.toEqual(sampled(readSample(text)));
});

test('after rounding, each stratum of each range has one row', () => {
  const span = fc.record({
    low: fc.integer({ min: -5000, max: 5000 }),
    length: fc.integer({ min: 1, max: 100_000 }),
    power: fc.integer({ min: -9, max: 6 }),
    scale: fc.constantFrom('linear', 'log'),
    digits: fc.integer({ min: 1, max: 8 }),
  });
  const property = fc.property(
    fc.integer({ min: 1, max: 120 }),
    fc.nat(),
    span,
    (rows, seed, { low, length, power, scale, digits }) => {
      const start = scale === 'log' ? Math.abs(low) + 1 : low;
      const [from, to] = [`${start}e${power}`, `${start + length}e${power}`];
      const measure = scale === 'log' ? Math.log : Number;
      const cells = sampled({ rows, seed, spans: [{ name: 'x', from, to, scale, digits }] }).rows;
      const places = cells.map(([cell]) => (rows * (measure(cell) - measure(from))) / (measure(to) - measure(from)));
      places
        .sort((a, b) => a - b)
        .forEach((place, stratum) => expect(Math.abs(place - stratum - 0.5)).toBeLessThan(0.500001));
      expect(new Set(cells.flat()).size).toBe(rows);
    },
  );
  fc.assert(property, { seed: 14, numRuns: 200 });
});

test('whole numbers reach both ends, and are shared out evenly where they are few', () => {
  const counts = (rows, to) => {
    const cells = sampled({
      rows,
      seed: 7,
      spans: [{ name: 'n', from: '1', to, scale: 'linear', digits: 'whole' }],
    }).rows.flat();
    return Object.values(Object.groupBy(cells, Number)).map((same) => [Number(same[0]), same.length]);
  };
  expect(counts(12, '3')).toEqual([
    [1, 4],
    [2, 4],
    [3, 4],
  ]);
  expect(counts(4, '4')).toEqual([
    [1, 1],
    [2, 1],
    [3, 1],
    [4, 1],
  ]);
  expect(counts(10, '100').map(([value]) => Math.floor((value - 1) / 10))).toEqual([...Array(10).keys()]);
});

test('a range that can’t be sampled says why', () => {
  const of = (span) => () => sampled({ rows: 3, seed: 1, spans: [{ name: 'x', scale: 'linear', digits: 3, ...span }] });
  expect(() => readEnd('1,5')).toThrow('Write 1,5 with a decimal point');
  expect(() => readEnd('ten')).toThrow('not a plain number');
  expect(of({ from: '0', to: '1', scale: 'log' })).toThrow('above 0');
  expect(of({ from: '2', to: '2' })).toThrow('two different ends');
  expect(of({ from: '0.5', to: '2', digits: 'whole' })).toThrow('whole numbers');
  expect(readSample('5 rows, seed 1; x 1 to linear')).toBeUndefined();
});
