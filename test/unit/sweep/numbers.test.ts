import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mixedDecimals, withDecimalPoints } from '../../../core/forms/sweep/number-questions.ts';
import { fill } from '../../support/cells.ts';

const pasted = (cells, answers) =>
  fill(`name\tload\n${cells.map((cell, row) => `c${row}\t${cell}`).join('\n')}`, { isPasted: true, answers });
const loads = ({ rows }) => rows.map((row) => row[1]);

test.each([
  [['12,000', '800'], { 'either-comma 1': 'thousands' }, ['12000', '800']],
  [['12,000', '800'], { 'either-comma 1': 'decimal' }, ['12.000', '800']],
  [
    ['1,5', '1.500,25', '1 500,5', '-0,125', '1,5E-3'],
    { comma: 'plain' },
    ['1.5', '1500.25', '1500.5', '-0.125', '1.5E-3'],
  ],
  [['1,500.25', '1,500,000', '1,50,000'], { grouped: 'plain' }, ['1500.25', '1500000', '150000']],
  [
    ['1 500', '1\u00A0500', '1\u202F500', "1'500.5", '1.500.000'],
    { grouped: 'plain' },
    ['1500', '1500', '1500', '1500.5', '1500000'],
  ],
  [['1.500', '800', '12.000'], { 'either-point 1': 'thousands' }, ['1500', '800', '12000']],
  [['1.234', '2,5'], { 'either-point 1': 'thousands', comma: 'plain' }, ['1234', '2.5']],
  [['13%', '12.5 %', '-0.5%', '100%', '0%'], { percent: 'share' }, ['0.13', '0.125', '-0.005', '1', '0']],
  [['13%'], { percent: 'bare' }, ['13']],
  [['12,5%'], { comma: 'keep', percent: 'share' }, ['0,125']],
  [['12,5%'], { comma: 'plain', percent: 'share' }, ['0.125']],
  [['$1,500.00', '($2.50)', '-£3'], { grouped: 'plain', symbols: 'plain' }, ['1500.00', '-2.50', '-3']],
  [['1.500,25 €', 'CHF 5'], { comma: 'plain', symbols: 'plain' }, ['1500.25', '5']],
  [['−3.5', '(4)', '2.5-', '１２'], { symbols: 'plain' }, ['-3.5', '-4', '-2.5', '12']],
  [['1 1/2', '-3/8'], { fraction: 'plain' }, ['1.5', '-0.375']],
  [['2,5 mm'], { comma: 'plain' }, ['2.5 mm']],
])('%j stays until the user answers %j', (cells, answers, values) => {
  expect(loads(pasted(cells))).toEqual(cells);
  expect(pasted(cells).open.toSorted()).toEqual(Object.keys(answers).toSorted());
  expect(loads(pasted(cells, answers))).toEqual(values);
});

test('12,000 is offered as thousands, and no answer about other numbers touches it', () => {
  expect(Object.values(pasted(['12,000']).questions[0].options)).toEqual([
    'Keep 12,000',
    'Change to 12000',
    'Change to 12.000',
  ]);
  const { rows, open } = pasted(['1,5', '12,000'], { comma: 'plain' });
  expect([loads({ rows }), open.length]).toEqual([['1.5', '12,000'], 1]);
  const answers = { 'either-comma 0': 'thousands', 'either-comma 1': 'decimal' };
  expect(fill('12,000\t1,250', { answers }).rows).toEqual([['12000', '1.250']]);
});

test('nothing is asked about plain numbers, identifiers, dates and lists', () => {
  const cells = ['1.5', '1.500', '007', '1e-3', '1.2.3', '1,2,3', '2024-05-01', '01/02/2024', '12:30', '10 20', '3D'];
  expect(pasted(cells)).toMatchObject({ said: '' });
  expect(pasted(['1.125', '2.375'])).toMatchObject({ said: '' });
  expect(fill('name,t\nwing,1.500\ntail,2.000')).toMatchObject({ said: '' });
});

test('any number, as any country writes it, has an answer that gives its value and none that is assumed', () => {
  const locale = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'sv-SE');
  const number = fc.tuple(fc.integer({ min: -1e9, max: 1e9 }), fc.nat(4)).map(([n, places]) => n / 10 ** places);
  const property = fc.property(locale, number, (country, value) => {
    const cell = value.toLocaleString(country, { maximumFractionDigits: 4 });
    const { rows, open } = fill(`name;load\nwing;${cell}`);
    expect(rows[0][1]).toBe(cell);
    const readings = ['keep', 'thousands', 'decimal'].map((chosen) => {
      const answers = Object.fromEntries(open.map((id) => [id, id.startsWith('either') ? chosen : 'plain']));
      return Number(fill(`name;load\nwing;${cell}`, { answers }).rows[0][1]);
    });
    expect(readings).toContain(value);
  });
  fc.assert(property, { seed: 11, numRuns: 500 });
});

test('a column with both decimal marks is found and mended', () => {
  const table = { columns: ['a'], rows: [['1.5'], ['2,75'], ['12,000'], ['x,y']] };
  expect(mixedDecimals(table)).toEqual({ column: 0, point: '1.5', comma: '2,75' });
  expect(withDecimalPoints(table, 0).rows.flat()).toEqual(['1.5', '2.75', '12,000', 'x,y']);
  expect(mixedDecimals(withDecimalPoints(table, 0))).toBeUndefined();
});
