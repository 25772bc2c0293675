import fc from 'fast-check';
import { expect, test } from 'vitest';
import { columnsOf } from '../../../core/study/table/columns.ts';
import { formatFor, typedCells } from '../../../core/study/table/numbers.ts';
import { rowSelector } from '../../../core/study/table/rows.ts';

/** `values` has each value's cells by its name, and `more` what is particular to each case. */
function tableOf(names, rows, values = {}, more = []) {
  const cases = rows.map((cells, index) => ({
    index,
    cells,
    folder: '/study',
    state: 'succeeded',
    run: { submission: 1, proc: index },
    changes: [],
    ...more[index],
  }));
  const readings = rows.map((_, row) =>
    Object.values(values).map((cells) => ({ value: cells[row], why: 'Not found' })),
  );
  const rules = Object.keys(values).map((name) => ({ name }));
  const columns = columnsOf({ standing: { columns: names, cases }, rules, readings, troubleOf: () => 'Exit code 2' });
  const select = rowSelector(cases, columns);
  const shown = (view) => Array.from(select(view).rows, (row) => columns[0].show(row).text);
  return { columns, select, shown };
}

const loads = tableOf(
  ['case', 't', 'material'],
  [
    ['LC10', '2.5', 'Steel'],
    ['LC2', '10', 'stainless steel'],
    ['lc1', '-1e1', 'Alu'],
    ['LC3', '2.5', ''],
  ],
  { 'max stress': [250.1234567, null, 1000, -3] },
  [{}, {}, { state: 'failed' }],
);

test.each([
  ['parameter case', 'lc1 LC2 LC3 LC10', 'LC10 LC3 LC2 lc1'],
  ['parameter t', 'lc1 LC10 LC3 LC2', 'LC2 LC10 LC3 lc1'],
  ['parameter material', 'lc1 LC2 LC10 LC3', 'LC10 LC2 lc1 LC3'],
  ['value max stress', 'LC3 LC10 lc1 LC2', 'lc1 LC10 LC3 LC2'],
  ['value gone', 'LC10 LC2 lc1 LC3', 'LC10 LC2 lc1 LC3'],
])('sorts by %s', (column, up, down) => {
  const order = (descending) => loads.shown({ sort: { column, descending } }).join(' ');
  expect([order(false), order(true)]).toEqual([up, down]);
});

test('any sort is stable, with the empty cells last', () => {
  const cell = fc.oneof(
    fc.constant(null),
    fc.integer({ min: -3, max: 3 }),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
  );
  const property = fc.property(fc.array(cell), fc.boolean(), (cells, descending) => {
    const { select } = tableOf(
      [],
      cells.map(() => []),
      { v: cells },
    );
    const full = [...cells.keys()].filter((row) => cells[row] !== null);
    full.sort((a, b) => (descending ? cells[b] - cells[a] : cells[a] - cells[b]));
    const empty = [...cells.keys()].filter((row) => cells[row] === null);
    expect([...select({ sort: { column: 'value v', descending } }).rows]).toEqual([...full, ...empty]);
  });
  fc.assert(property, { seed: 14 });
});

test.each([
  ['steel', 'LC10 LC2'],
  ['"stainless steel"', 'LC2'],
  ['lc1 FAILED', 'lc1'],
  ['not found', 'LC2'],
  ['Max Stress > 250', 'LC10 lc1'],
  ['max stress>250,2', 'lc1'],
  ['max stress < 1e9', 'LC10 lc1 LC3'],
  ['max stress = 250.123', 'LC10'],
  ['max stress <> 1000', 'LC10 LC3'],
  ['t>=2,5 and max stress ≤ -3', 'LC3'],
  ['t=2.50,material=steel', 'LC10'],
  ['state != succeeded', 'lc1'],
])('filters by %s', (filter, names) => {
  expect(loads.select({ filter }).problem).toBeUndefined();
  expect(loads.shown({ filter }).join(' ')).toBe(names);
});

test.each([
  ['strain > 2', 'No column is called “strain”. Try case, t, material or max stress.'],
  ['t >', 'Say what to compare it with'],
  ['t > 2mm', '“2mm” is not a number'],
  ['t > 1,000', 'Write 1000 or 1.000'],
  ['1 < t < 3', 'Start each comparison with a column'],
  ['t < 1 or t > 3', 'leave out “or”'],
])('says what is wrong with %s, and hides nothing', (filter, problem) => {
  expect(loads.select({ filter })).toMatchObject({ problem: expect.stringContaining(problem), rows: { length: 4 } });
});

test('no text stops the filter', () => {
  const text = fc.string({ unit: fc.constantFrom(...'t1,.<>=!"& ≥(\\', 'and') });
  fc.assert(
    fc.property(text, (filter) => loads.select({ filter }).rows.length <= 4),
    { seed: 14, numRuns: 500 },
  );
});

test.each([
  ['load', ['1E5', '-2.50', '1.2D+03', ''], [100_000, -2.5, 1200, null]],
  ['load', ['1', '2', '3', 'bad'], [1, 2, 3, 'bad']],
  ['t', ['1,5', '2', '1,250'], [1.5, 2, 1.25]],
  ['case', ['1', '2'], [1, 2]],
  ['case', ['1E5', '2E5']],
  ['part_id', ['1.1', '1.10']],
  ['part', ['007', '12']],
  ['serial', ['12345678901234567', '12']],
  ['what', ['1E5', '=1+1', '1-2']],
  ['load', ['1,000', '2,000']],
])('the column %s of %j', (name, cells, typed = cells) => {
  expect(typedCells(name, cells)).toEqual(typed);
});

test.each([
  [
    [500, 1200],
    ['500', '1200'],
  ],
  [
    [3.512014, -120.5, 0],
    ['3.51201', '-120.50000', '0.00000'],
  ],
  [
    [1.5e-9, 2],
    ['1.5e-09', '2.0e+00'],
  ],
  [
    [2.1e300, -1234567],
    ['2.10000e+300', '-1.23457e+06'],
  ],
])('%j line up', (numbers, texts) => {
  expect(numbers.map(formatFor(numbers).format)).toEqual(texts);
});

test('parameters stay as written, with blanks that line their points up', () => {
  const { show } = tableOf(['t'], [['1'], ['2.5'], ['-0.25']]).columns[0];
  expect([0, 1, 2].map(show).map(({ text, padding }) => text + padding)).toEqual([
    '1\u2008\u2007\u2007',
    '2.5\u2007',
    '-0.25',
  ]);
});

test.each([
  [
    [5.919291, 11.83858, 100, 0],
    ['5.91929', '11.83858', '100', '0'],
  ],
  [
    [0.5919291, 11.83858, 1.20000001],
    ['0.591929', '11.83858', '1.200000'],
  ],
  [
    [1.25e-10, 2e-10, 1.5e20],
    ['1.25e-10', '2e-10', '1.5e+20'],
  ],
  [
    [500, 1200],
    ['500', '1200'],
  ],
])('the values %j get no zeros that the solver did not give', (values, texts) => {
  const rows = values.map((_, row) => [`c${row}`]);
  const { show } = tableOf(['case'], rows, { tip: values }).columns[2];
  expect(values.map((_, row) => show(row).text)).toEqual(texts);
});

test('a number keeps five digits, and fits its column', () => {
  const number = fc.double({ min: -1e300, max: 1e300, noNaN: true }).filter((each) => !each || Math.abs(each) > 1e-300);
  const usual = fc
    .tuple(fc.integer(), fc.integer({ min: -12, max: 3 }))
    .map(([digits, power]) => Number(`${digits}e${power}`));
  const property = fc.property(fc.array(fc.oneof(number, usual, usual), { maxLength: 3 }), (numbers) => {
    const { format, letters } = formatFor(numbers);
    for (const each of numbers) {
      expect(Math.abs(Number(format(each)) - each)).toBeLessThanOrEqual(Math.abs(each) * 1e-5);
      expect(format(each).length).toBeLessThanOrEqual(letters);
    }
  });
  fc.assert(property, { seed: 14, numRuns: 1000 });
});

test('headings stay distinct, and the first names the case', () => {
  const names = (...given) => tableOf(...given).columns.map(({ name }) => name);
  const twice = [
    ['a', '1'],
    ['a', '2'],
  ];
  expect(names(['state', 'load'], twice, { Load: [1, 2] })).toEqual([
    'Case',
    'State',
    'state (parameter)',
    'load',
    'Load (value)',
    'Note',
  ]);
  expect(names(['kind', 'n'], twice, {}, [{ folder: 'C:\\runs\\1' }, { folder: 'C:\\runs\\2' }])).toEqual([
    'n',
    'State',
    'kind',
    'Note',
  ]);
  expect(tableOf([], [[], []]).shown({})).toEqual(['Job 0', 'Job 1']);
});
