import { utils, write } from '@e965/xlsx';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readDelimited } from '../../../core/sweep/delimited.ts';
import { folderTable } from '../../../core/sweep/folder.ts';
import { understand } from '../../../core/sweep/understand.ts';
import { keepItems, placeItems } from '../../../electron/engine/workspace/item-files.ts';
import { readWorkbook } from '../../../electron/engine/workspace/workbook.ts';

const read = (text, choices) => understand(readDelimited(text).cells, choices);
const folder = mkdtempSync(join(tmpdir(), 'perch-items-'));
afterAll(() => rmSync(folder, { recursive: true }));

test.each([
  'name,load\nwing,1.5\ntail,007\n',
  'name;load\r\nwing;1,5\r\ntail;007\r\n',
  'name, load\nwing, "1,5"\ntail, 007\n',
  '```csv\nname,load\nwing,1.5\ntail,007\n```\n',
  'name,load\n,kN\nwing,1.5\ntail,007\nTotal,8.5\n',
  'sep=;\nname;load\nwing;1,5\ntail;007',
  'name\tload\rwing\t1.5\rtail\t007\r',
  'Wing study\n\nname,load\n\nwing,"1,5"\n,\ntail,007\n\n',
  'Wing study, May;;\n;;\n;name;load\n;wing;1,5\n;tail;007\n',
])('%j', (text) => {
  expect(read(text, { decimals: 'points' }).table).toEqual({
    columns: ['name', 'load'],
    rows: [
      ['wing', '1.5'],
      ['tail', '007'],
    ],
  });
});

test('a comma in a number is kept, and put to the user', () => {
  expect(read('load\n1.234,5\n2,5').table.rows).toEqual([['1.234,5'], ['2,5']]);
  expect(read('load\n1,5\n2,5')).toMatchObject({
    table: { rows: [['1,5'], ['2,5']] },
    commaNumber: { asPoints: '1.5' },
  });
  expect(read('a;b\n1.234,567;x', { decimals: 'points' }).table.rows).toEqual([['1234.567', 'x']]);
});

test('what is guessed, changed or refused is said', () => {
  expect(read('1,2\n3,4\n')).toMatchObject({ header: 'none', table: { columns: ['column1', 'column2'] } });
  expect(read('a,b\n"x\ny",2\n3,4,5').notes).toEqual([
    expect.stringMatching(/Line breaks/),
    expect.stringMatching(/Row 3 has more/),
  ]);
  expect(() => read('a,b\n1,2\n"3,4\n')).toThrow(/row 3/);
  expect(() => read(`a\n${'x\n'.repeat(200_001)}`)).toThrow(/200,000 rows/);
});

test('files come in natural order, with their bare names', () => {
  const entries = ['c10.a.dat', 'c2.dat'].map((name) => ({ kind: 'file', name, path: `in/${name}` }));
  expect(folderTable(entries, String, []).rows).toEqual([
    ['in/c2.dat', 'c2'],
    ['in/c10.a.dat', 'c10.a'],
  ]);
});

test('an item file is reused when it is the same, and never written over', async () => {
  const request = {
    items: await keepItems(join(folder, 'unsaved'), '1, 2\n'),
    submitFile: join(folder, 'my wing.sub'),
  };
  const name = await placeItems(request);
  expect(await placeItems(request)).toBe(name);
  writeFileSync(join(folder, name), 'theirs');
  expect(readFileSync(join(folder, await placeItems(request)), 'utf8')).toBe('1, 2\n');
  expect(readFileSync(join(folder, name), 'utf8')).toBe('theirs');
});

test('units and totals are named and can be kept, and cases that resemble them stay', () => {
  const text = 'name,load\n[-],[kN]\nwing,1\nTotal,1\n';
  expect(read(text)).toMatchObject({ sideRows: ['[-] [kN]', 'Total 1'], table: { rows: [['wing', '1']] } });
  expect(read(text, { keepsSideRows: true }).table.rows).toHaveLength(3);
  expect(read('name,mesh\nwing,auto\ntail,2\nsum,3\n').sideRows).toEqual([]);
  expect(read('a,b\n"x, y", z\nu,v\n').table.rows[0]).toEqual(['x, y', ' z']);
});

test('a workbook opens at its table, and says when a format hides part of a number', async () => {
  const book = utils.book_new();
  const cases = [
    ['day', 'load'],
    [
      { t: 'n', v: 45413, z: 'm/d/yy' },
      { t: 'n', v: 1.256, z: '0.0' },
    ],
  ];
  utils.book_append_sheet(book, utils.aoa_to_sheet([['Notes'], ['Ask first']]), 'Notes');
  utils.book_append_sheet(book, utils.aoa_to_sheet(cases), 'Cases');
  const path = join(folder, 'cases.xlsx');
  writeFileSync(path, write(book, { type: 'buffer', bookType: 'xlsx' }));
  const { cells, notes } = await readWorkbook({ path });
  expect(cells[1]).toEqual(['2024-05-01', '1.3']);
  expect(notes).toEqual([expect.stringContaining('“Cases”'), expect.stringContaining('1.3 for 1.256')]);
  expect((await readWorkbook({ path, sheet: 'Notes' })).cells).toEqual([['Notes'], ['Ask first']]);
});
