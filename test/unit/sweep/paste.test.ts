import { expect, test } from 'vitest';
import { withoutAsking } from '../../../core/forms/sweep/understand.ts';
import { fill } from '../../support/cells.ts';

const table = { columns: ['name', 'load'], rows: ['wing|1.5', 'tail|2', 'fin|3'].map((row) => row.split('|')) };
const lines = ({ rows }) => rows.map((row) => row.join('|'));
const paste = (text, row, column, answers) => fill(text, { isPasted: true, table, at: { row, column }, answers });
const atOnce = (text, row, column) =>
  withoutAsking({ text, isPasted: true }, { way: 'paste', table, taken: [], at: { row, column } });
const append = (text, answers) => fill(text, { way: 'append', table, answers });

test.each([
  '1,5\r\n2,5\r\n',
  '1,5\n2\n2,5',
  '1,5 mm\n2,5 mm',
  'load\n1,5\n2,5',
  'Load, kN\n1,5\n2,5',
  '1,500,000\n2,000',
])('%j is one column, unless the user says otherwise', (text) => {
  for (const isPasted of [true, false]) {
    const { columns, open, said } = fill(text, { isPasted });
    expect([columns.length, open.length > 0, said]).toEqual([
      1,
      true,
      expect.stringMatching(/is read as one number.*set “Separated by” to Commas/),
    ]);
  }
  expect(fill(text, { separator: ',', header: 'none', answers: { remarks: 'run' } }).columns.length).toBeGreaterThan(1);
});

test('two names over 1,5 are two columns', () => {
  expect(lines(fill('x,y\n1,5\n2,5', { isPasted: true }))).toEqual(['1|5', '2|5']);
});

test.each([
  ['rib\t2,75\n', 3, 0, 3],
  ['2,75\n', 1, 1, 1],
  ['2,75', 1, 1, 1],
  ['9\n2,75', 0, 1, 1],
])('%j pasted at row %i waits for the decimal question', (text, row, column, lands) => {
  expect(atOnce(text, row, column)).toBeUndefined();
  expect(paste(text, row, column).open).toEqual(['comma']);
  expect(paste(text, row, column).said).toMatch(/2,75 in load/);
  expect(paste(text, row, column, { comma: 'plain' }).rows[lands][1]).toBe('2.75');
});

test.each([
  ['rib\t4\nspar\t5\n', 3, 0, ['wing|1.5', 'tail|2', 'fin|3', 'rib|4', 'spar|5']],
  ['rib\nspar\n', 3, 0, ['wing|1.5', 'tail|2', 'fin|3', 'rib|', 'spar|']],
  ['7\r\n\r\n9\r\n', 0, 1, ['wing|7', 'tail|', 'fin|9']],
  ['\r\n8\r\n\r\n', 0, 1, ['wing|', 'tail|8', 'fin|']],
  ['\t7\nrib\t\n', 0, 0, ['|7', 'rib|', 'fin|3']],
  ['7\tx\n8\ty', 2, 1, ['wing|1.5|', 'tail|2|', 'fin|7|x', '|8|y']],
  ['"big" one\t4\n"rib"\t5', 1, 0, ['wing|1.5', '"big" one|4', '"rib"|5']],
  ['left, upper', 0, 0, ['left, upper|1.5', 'tail|2', 'fin|3']],
  ['name', 0, 0, ['name|1.5', 'tail|2', 'fin|3']],
])('%j lands cell for cell at row %i, column %i', (text, row, column, rows) => {
  expect(lines(atOnce(text, row, column))).toEqual(rows);
});

test('a pasted heading is shown first, makes no job, and steers its column', () => {
  expect(atOnce('name\tload\nrib\t4', 3, 0)).toBeUndefined();
  expect(lines(paste('Load\tName\n4\trib', 3, 0)).at(-1)).toBe('rib|4');
  expect(lines(paste('name\tload\n-\tkN\nrib\t4\nspar\t5', 0, 0))).toEqual(['rib|4', 'spar|5', 'fin|3']);
  expect(paste('speed\n7\n8\n9', 0, 1).open).toEqual(['heading']);
  expect(paste('speed\n7\n8\n9', 0, 1, { heading: 'names' }).open).toEqual(['column speed']);
});

test('an error in the middle of a paste is pointed out, and keeps the rows below it in line', () => {
  const pasted = paste('7\n#N/A\n9', 0, 1);
  expect([lines(pasted), pasted.said]).toEqual([['wing|7', 'tail|#N/A', 'fin|9'], expect.stringMatching(/an error/)]);
});

test('appended rows find their columns, and what does not fit is asked or said', () => {
  expect(lines(append('load;name\n4;rib'))).toEqual([...lines(table), 'rib|4']);
  expect(append('rib,4')).toMatchObject({ said: '', columns: table.columns });
  expect(append('rib;2,75').open).toEqual(['comma']);
  expect(append('name\nrib').said).toMatch(/nothing for load/);
  expect(append('name,speed\nrib,4').open).toEqual(['column speed']);
  expect(lines(append('name,speed\nrib,4', { 'column speed': 'add' })).slice(2)).toEqual(['fin|3|', 'rib||4']);
  expect(lines(append('name,speed\nrib,4', { 'column speed': 'place' })).at(-1)).toBe('rib|4');
});

test('rows without names replace a table under the names that the job uses', () => {
  expect(fill('rib,4', { table })).toMatchObject({ columns: ['name', 'load'], rows: [['rib', '4']] });
});

test.each(['1,5 2,5\n3 4,5', '1,5, 2,5\n3, 4,5', 'x  y\n1,5  2,5\n3    4,5'])(
  '%j is not cut at its decimal commas',
  (text) => {
    expect(fill(text).open).toEqual(['comma']);
    expect(fill(text, { answers: { comma: 'plain' } }).rows).toEqual([
      ['1.5', '2.5'],
      ['3', '4.5'],
    ]);
  },
);

test.each([
  ['wing 1,5\ntail 2,5', '1,5'],
  ['wing,12,000\ntail,9,500', '12,000'],
])('the comma that splits %j is pointed out', (text, number) => {
  expect(fill(text).said).toContain(`The comma in ${number} separates two cells`);
});
