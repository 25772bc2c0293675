import * as library from '@e965/xlsx';
import { CFB, utils, write } from '@e965/xlsx';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { oversizeOf, parseWorkbook, xlsxMarks } from '../../../electron/engine/workspace/parse-workbook.ts';
import { readWorkbook } from '../../../electron/engine/workspace/workbook.ts';
import { fill } from '../../support/cells.ts';

const folder = mkdtempSync(join(tmpdir(), 'perch-workbook-'));
afterAll(() => rmSync(folder, { recursive: true }));

const lines = ({ rows }) => rows.map((row) => row.join('|'));
const cases = [
  ['name', 'load'],
  ['wing', 1],
  ['tail', 2],
  ['fin', 3],
];
const SHEET = '/xl/worksheets/sheet1.xml';

/** `parts` rewrites files inside the workbook, for what SheetJS can't write. */
function saved(rows, { bookType = 'xlsx', sheet, book, parts } = {}) {
  const workbook = Object.assign(utils.book_new(Object.assign(utils.aoa_to_sheet(rows), sheet), 'Cases'), book);
  let bytes = write(workbook, { type: 'buffer', bookType, cellStyles: true });
  if (parts) {
    const zip = CFB.read(bytes, { type: 'buffer' });
    for (const [name, change] of Object.entries(parts))
      CFB.utils.cfb_add(zip, name, Buffer.from(change(Buffer.from(CFB.find(zip, name).content).toString())));
    bytes = CFB.write(zip, { type: 'buffer', fileType: 'zip' });
  }
  const path = join(folder, `cases.${bookType}`);
  writeFileSync(path, bytes);
  return readWorkbook({ path });
}

const formats = [
  [0.125, '0%', '0.125'],
  [1500, '#,##0', '1500'],
  [1.256, '0.0', '1.256'],
  [-1500.255, '"$"#,##0.00_);[Red]("$"#,##0.00)', '-1500.255'],
  [1500.5, '#,##0.00 [$€-407]', '1500.5'],
  [123456.789, '0.00E+00', '123456.789'],
  [0.3, '# ?/?', '0.3'],
  [1500000, '0.0,,"M"', '1500000'],
  [12, '0" mm"', '12'],
  [5, '00" mm"', '5'],
  [5, ';;;', '5'],
  [0.1 + 0.2, 'General', '0.3'],
  [1234567890123456, 'General', '1234567890123456'],
  [7, '000', '007'],
  [7.5, '000', '7.5'],
  [7, '"RUN-"000', 'RUN-007'],
  [120034, '00-0000', '12-0034'],
  [45413, 'm/d/yy', '2024-05-01'],
  [45413.5, 'm/d/yy h:mm', '2024-05-01 12:00'],
  [45413, 'dd/mm/yyyy', '01/05/2024'],
  [45413, 'dd.mm.yyyy', '01.05.2024'],
  [45413.5, 'd. mmm yyyy hh:mm', '1. May 2024 12:00'],
  [-1, 'dd/mm/yyyy', '-1'],
  [0.0625, 'h:mm', '1:30'],
  [1.5, '[h]:mm', '36:00'],
];

test.each(['xlsx', 'xlsb', 'xls'])(
  '%s: a job gets the value, but identifiers and dates keep their look',
  async (bookType) => {
    const sheet = await saved([['name', 'load'], ...formats.map(([v, z]) => ['x', { t: 'n', v, z }]), ['x', true]], {
      bookType,
    });
    const { rows, open, said } = fill(sheet);
    expect(rows.map(([, cell]) => cell)).toEqual([...formats.map(([, , text]) => text), 'TRUE']);
    expect([open, said]).toEqual([[], 'Jobs get each cell’s value, such as 0.125 where B2 shows 13%.']);
  },
);

test('an OpenDocument sheet gives values too', async () => {
  const rows = [
    cases[0],
    ...formats.slice(0, 3).map(([v, z]) => ['x', { t: 'n', v, z, w: utils.format_cell({ t: 'n', v, z }) }]),
  ];
  expect(lines(fill(await saved(rows, { bookType: 'ods' })))).toEqual(['x|0.125', 'x|1500', 'x|1.256']);
});

test('a time that hides its days is pointed out, and a Mac’s dates are not four years off', async () => {
  expect((await saved([[{ t: 'n', v: 1.5, z: 'h:mm' }]])).notes).toEqual([expect.stringMatching(/12:00 .* 36:00:00/)]);
  const book = { Workbook: { WBProps: { date1904: true } } };
  expect((await saved([[{ t: 'n', v: 45413 - 1462, z: 'm/d/yy' }]], { book })).rows[0].cells).toEqual(['2024-05-01']);
});

test('text in a sheet is asked about, and a real 1.234 beside it is not', async () => {
  const sheet = await saved([cases[0], ['wing', 1.234], ['tail', '2,25']]);
  expect(fill(sheet).open).toEqual(['comma']);
  expect(lines(fill(sheet, { answers: { comma: 'plain' } }))).toEqual(['wing|1.234', 'tail|2.25']);
});

const hiding = { sheet: { '!rows': [null, null, { hidden: true }], '!cols': [{ hidden: true, wch: 9 }] } };
const hideNth = (xml, tag, place, how) => {
  let seen = 0;
  return xml.replaceAll(`<table:table-${tag} `, (found) =>
    seen++ === place ? `${found}table:visibility="${how}" ` : found,
  );
};
const hideInOds = (xml) =>
  hideNth(xml.replaceAll('<table:table-row>', '<table:table-row >'), 'row', 2, 'filter').replace(
    '<table:table-row',
    '<table:table-column table:visibility="collapse"/>$&',
  );

test.each([
  ['xlsx', hiding],
  ['xlsb', hiding],
  ['ods', { parts: { '/content.xml': hideInOds } }],
])('%s: hidden rows wait for an answer, and hidden columns are named', async (bookType, options) => {
  const sheet = await saved(cases, { bookType, ...options });
  expect(fill(sheet).open).toEqual(['hidden-rows']);
  expect(fill(sheet).said).toMatch(/Row 3, “tail, 2”, is hidden[^]*hides 1 column: “name”/);
  expect(lines(fill(sheet, { answers: { 'hidden-rows': 'leave' } }))).toEqual(['wing|1', 'fin|3']);
  expect(lines(fill(sheet, { answers: { 'hidden-rows': 'run', 'hidden-columns': 'leave' } }))).toEqual(['1', '2', '3']);
});

test('a merged cell counts for the rows that it covers, and a merged title for none', async () => {
  const sheet = { '!merges': ['A1:B1', 'A3:A4'].map(utils.decode_range) };
  const read = fill(await saved([['Study'], cases[0], ['wing', 1], [null, 2], ['fin', 3]], { sheet }));
  expect([lines(read), read.said]).toEqual([
    ['wing|1', 'wing|2', 'fin|3'],
    expect.stringMatching(/Merged cells, such as “wing”/),
  ]);
});

test.each([
  ['an error', '<c r="B3" t="e"><f>1/0</f><v>#DIV/0!</v></c>', /#DIV\/0!/],
  ['no value', '<c r="B3"><f>B2*2</f><v></v></c>', /B3 have no saved value/],
  ['a script’s zero', '<c r="B3"><f>B2*2</f><v>0</v></c>', /B3 have no saved value/],
])('a formula with %s makes no job unasked', async (_, cell, says) => {
  const parts = {
    [SHEET]: (xml) => xml.replace(/<c r="B3".*?<\/c>/, cell),
    '/xl/workbook.xml': (xml) => xml.replace('</workbook>', '<calcPr fullCalcOnLoad="1"/>$&'),
  };
  expect(fill(await saved(cases, { parts }))).toMatchObject({ open: ['errors'], said: expect.stringMatching(says) });
});

test('a formula that comes to 0 is 0', async () => {
  expect(lines(fill(await saved([cases[0], ['wing', { t: 'n', f: '1-1', v: 0 }]])))).toEqual(['wing|0']);
});

test('a filled row 500,000 is read', async () => {
  const parts = { [SHEET]: (xml) => xml.replace(/r="([AB]?)4"/g, (_, column) => `r="${column}500000"`) };
  const sheet = await saved(cases, { parts });
  expect(fill(sheet)).toMatchObject({ open: ['far'], said: expect.stringMatching(/Row 500,000, “fin, 3”/) });
  expect(lines(fill(sheet, { answers: { far: 'run' } }))).toEqual(['wing|1', 'tail|2', 'fin|3']);
});

test('a sheet is refused for its filled rows, and not for those that are only formatted', async () => {
  const below = (cell) => {
    const rows = Array.from({ length: 202_000 }, (_, row) => `<row r="${row + 5}">${cell}</row>`).join('');
    return saved(cases, { parts: { [SHEET]: (xml) => xml.replace('</sheetData>', `${rows}$&`) } });
  };
  expect((await below('<c><v>1</v></c>')).problem).toMatch(/200,000 rows/);
  expect(lines(fill(await below('<c s="0"/>')))).toEqual(['wing|1', 'tail|2', 'fin|3']);
});

test('a sheet’s size is told from its text, without building its cells', () => {
  const rows = (count, cells) => xlsxMarks(`<x:row>${cells}</x:row>`.repeat(count));
  expect(oversizeOf(rows(202_000, '<x:c><x:is><x:t xml:space="preserve"> a</x:t></x:is></x:c>'))).toBeDefined();
  expect(oversizeOf(rows(202_000, '<c t="str"><f>A1</f><v></v></c>'))).toBeUndefined();
  expect(oversizeOf(rows(2, '<c><is><r><t>a</t></r><r><t>b</t></r></is></c>'.repeat(100)))).toBeUndefined();
  expect(oversizeOf(rows(2, '<c><v>1</v></c>'.repeat(101)))).toMatchObject({ columns: 101 });
});

test.each(['xlsx', 'xlsb', 'ods'])('%s: an oversize sheet is not built, and its neighbour is', (bookType) => {
  const sheets = utils.book_new(utils.aoa_to_sheet([Array(101).fill(1)]), 'Wide');
  utils.book_append_sheet(sheets, utils.aoa_to_sheet([Array(100).fill('Größe')]), 'Fits');
  const { book, oversize } = parseWorkbook(write(sheets, { type: 'buffer', bookType }), library);
  expect([oversize('Wide'), oversize('Fits')]).toEqual([{ rows: 1, columns: 101 }, undefined]);
  expect([book.Sheets.Wide['!ref'], book.Sheets.Fits['!data'][0][99].v]).toEqual(['A1:B2', 'Größe']);
});

test('empty cells in column XFD are not held, nor is the way to a filled one', async () => {
  const rows = Array.from({ length: 2000 }, (_, row) => [row, row * 2]);
  for (const [content, width] of [
    ['', 2],
    ['<v>1</v>', 3],
  ]) {
    const far = (xml) => xml.replace(/(<row r="(\d+)".*?)<\/row>/g, `$1<c r="XFD$2" s="0">${content}</c></row>`);
    const sheet = await saved(rows, { parts: { [SHEET]: far } });
    expect(sheet.rows.reduce((count, { cells }) => count + cells.length, 0)).toBe(2000 * width);
  }
});

test('a workbook opens at its table, and a sheet that is too wide leaves the others within reach', async () => {
  const book = utils.book_new(utils.aoa_to_sheet([['Notes'], ['Ask first']]), 'Notes');
  utils.book_append_sheet(book, utils.aoa_to_sheet(cases), 'Cases');
  utils.book_append_sheet(book, utils.aoa_to_sheet([Array(101).fill(1)]), 'Wide');
  const path = join(folder, 'several.xlsx');
  writeFileSync(path, write(book, { type: 'buffer', bookType: 'xlsx' }));
  expect(await readWorkbook({ path })).toMatchObject({ name: 'Cases', notes: [expect.stringContaining('“Cases”')] });
  expect((await readWorkbook({ path, sheet: 'Notes' })).rows[1].cells).toEqual(['Ask first']);
  expect(await readWorkbook({ path, sheet: 'Wide' })).toMatchObject({
    names: { length: 3 },
    problem: expect.stringMatching(/100 columns/),
  });
});
