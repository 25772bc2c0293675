import * as XLSX from '@e965/xlsx';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import Papa from 'papaparse';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { command } from '../../support/command.ts';
import { testEngine } from '../../support/engine.ts';
import { finishedRuns } from '../../support/finished-runs.ts';
import { format1, OLD } from '../../support/format-1.ts';
import { storeRuns } from '../../support/stored-runs.ts';

let engine;
beforeAll(async () => void (engine = await testEngine()));
afterAll(() => engine.close());

const STRESS = String.raw`# perch-value: stress = last /STRESS (\S+)/ in output`;
const printing = (...numbers) => numbers.map((number) => ({ 'job.out': number ? `STRESS ${number}\n` : 'none\n' }));
const edit = (file, from, to) => fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(from, to));
const bookAt = (path) => XLSX.read(fs.readFileSync(path));
const rowsIn = (book, place = 0) =>
  XLSX.utils.sheet_to_json(book.Sheets[book.SheetNames[place]], { header: 1, defval: null });
const csvAt = (path) => Papa.parse(fs.readFileSync(path, 'utf8'), { header: true, skipEmptyLines: true }).data;

function study(columns, rows) {
  const folder = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'perch-table-')));
  const file = join(folder, 'study.sub');
  fs.writeFileSync(join(folder, 'run.sh'), '#!/bin/sh\n');
  fs.writeFileSync(join(folder, 'cases.csv'), rows.join('\n'));
  fs.writeFileSync(file, `executable = run.sh\n${STRESS}\nqueue ${columns} from cases.csv\n`);
  return { folder, file, list: join(folder, 'cases.csv') };
}

async function rowsOf(file, view = {}) {
  await engine.tables.read(file);
  return engine.calls.tableRows({ file, view, offset: 0, limit: 100 });
}

test('a value stays with its case as rows move, and goes when the case changes', async () => {
  const { file } = finishedRuns(engine, printing('1.23456789D+02', undefined, '7'), { comments: STRESS });
  const before = await rowsOf(file);
  expect(before.map(({ cells }) => cells['value stress'])).toEqual([
    { text: '123.457', exact: '123.456789' },
    { text: '', why: expect.stringContaining('output') },
    { text: '7', padding: '\u2008\u2007\u2007\u2007' },
  ]);
  expect(before[1].cells.note.text).toMatch(/^stress: ./);
  const version = async () => (await engine.calls.readTable({ file })).version;
  expect(await version()).toBe(await version());

  edit(file, 'c0 c1 c2', 'c2 new c0');
  const moved = await rowsOf(file);
  expect(moved.map(({ id, state, cells }) => [id, state, cells['value stress'].text])).toEqual([
    [before[2].id, 'succeeded', '7'],
    [3, 'not-run', ''],
    [before[0].id, 'succeeded', '123.457'],
  ]);
  const view = { filter: 'stress > 0', sort: { column: 'value stress', descending: true } };
  expect(await engine.calls.placeOfRow({ file, view, id: before[2].id })).toBe(1);
  expect(await engine.calls.chosenCases({ file, view, ids: [3, before[0].id] })).toEqual(['folder runs/c0']);
  const points = await engine.calls.tablePoints({ file, view, columns: ['value stress'] });
  expect([[...points.indexes], [...points.columns[0].numbers]]).toEqual([
    [before[2].id, before[0].id],
    [7, 123.456789],
  ]);
  expect(await engine.calls.tableText({ file, view, ids: [before[0].id], separator: ';' })).toBe(
    'case\tState\tstress\tNote\r\nc0\tSucceeded\t123,456789\t\r\n',
  );

  edit(file, 'initialdir', 'arguments = -fine\ninitialdir');
  const [changed] = await rowsOf(file);
  expect(changed).toMatchObject({ state: 'out-of-date', cells: { 'value stress': { text: '' } } });
  expect(changed.cells.note.text).toContain('arguments');
});

test('a workbook has numbers as numbers, and text as text', async () => {
  const { folder, file } = study('case, part, load, state, what', [
    '1E5, 007, -1.5e3, CA, =1+1',
    '2E5, 12345678901234567890, 0.1, TX, 1-2',
    '3E5, 8, 3, NY, <b>&_x0041_\u001b😀',
  ]);
  const path = join(folder, 'out.xlsx');
  await engine.calls.exportTable({ file, view: {}, path, format: 'xlsx' });
  const book = bookAt(path);
  expect(rowsIn(book)).toEqual([
    ['case', 'State', 'part', 'load', 'state (parameter)', 'what', 'stress', 'Note', 'Submission', 'Folder'],
    ['1E5', 'Not run', '007', -1500, 'CA', '=1+1', null, null, null, folder],
    ['2E5', 'Not run', '12345678901234567890', 0.1, 'TX', '1-2', null, null, null, folder],
    ['3E5', 'Not run', '8', 3, 'NY', '<b>&_x0041_\u001b😀', null, null, null, folder],
  ]);
  expect(book.Sheets.Results['!autofilter']).toEqual({ ref: 'A1:J4' });
  expect(book.Sheets.Results.F2.f).toBeUndefined();

  const csv = join(folder, 'out.csv');
  await engine.calls.exportTable({ file, view: {}, path: csv, format: 'csv', separator: ';' });
  expect(fs.readFileSync(csv, 'utf8')).toMatch(
    /^\uFEFFcase;State;.*\r\n1E5;Not run;007;-1500;CA;"'=1\+1";.*\r\n.*;0,1;/,
  );
});

test('a filtered workbook says so, and keeps every digit', async () => {
  const { file } = finishedRuns(engine, printing('0.30000000000000004', '-1e-300', '5'), { comments: STRESS });
  const view = { filter: 'stress < 1', sort: { column: 'value stress', descending: false } };
  const { path, ...counts } = await engine.calls.exportTable({ file, view, format: 'xlsx' });
  const book = bookAt(path);
  expect([basename(path), book.SheetNames[0], counts]).toEqual([
    'study results, filtered.xlsx',
    'Filtered, 2 of 3',
    { rows: 2, cases: 3 },
  ]);
  expect(rowsIn(book).map((row) => row[2])).toEqual(['stress', -1e-300, 0.30000000000000004]);
  expect(rowsIn(book, 1)).toContainEqual(['Cases', '2 of 3, filtered by: stress < 1']);
});

test('no file of the user’s is replaced', async () => {
  const { folder, file, list } = study('case', ['a']);
  const save = (path, format = 'xlsx') => engine.calls.exportTable({ file, view: {}, path, format });
  const { path } = await save();
  expect((await save()).path).toBe(path);
  const lock = join(path, '..', `~$${basename(path)}`);
  fs.writeFileSync(lock, '');
  expect(basename((await save()).path)).toBe('study results (2).xlsx');
  fs.rmSync(lock);

  const edited = XLSX.write(bookAt(path), { type: 'buffer' });
  fs.writeFileSync(path, edited);
  expect(basename((await save()).path)).toBe('study results (2).xlsx');
  for (const [own, format] of [
    [path, 'xlsx'],
    [path, 'csv'],
    [list, 'csv'],
    [file, 'csv'],
    [list, 'xlsx'],
  ])
    await expect(save(own, format)).rejects.toMatchObject({ code: 'file-exists' });
  expect([fs.readFileSync(path), fs.readFileSync(list, 'utf8')]).toEqual([edited, 'a']);

  // Its own may be, though the submit file has that name in it.
  fs.appendFileSync(file, '# out.csv\n');
  for (let turn = 0; turn < 2; turn++) await save(join(folder, 'out.csv'), 'csv');
  await expect(save(join(folder, 'none', 'out.xlsx'))).rejects.toMatchObject({ code: 'file-missing' });
});

test('the command lists cases before any run, and after one with no connection', async () => {
  const perch = command('electron/cli/main.ts', { PERCH_HOME: engine.home });
  const { folder, file, list } = study('case, t', ['A, 2', 'B, 3.5']);
  expect(perch(['results', 'study.sub', '--json'], { cwd: folder }).json[1]).toEqual({
    ...{ row: { case: 'B', t: '3.5' }, state: 'not-run', values: { stress: null }, folder, submission: null },
    ...{ name: 'B', proc: null, reasons: { stress: 'It has not run yet' } },
  });
  await storeRuns(engine, file);
  edit(list, '3.5', '4');
  const { status, stdout, stderr } = perch(['results', file, '--xlsx', 'r.xlsx', '--csv', 'r.csv'], { cwd: folder });
  expect([status, stderr]).toEqual([0, expect.stringContaining('is shown as of')]);
  expect(stdout.split('\n')[2]).toBe('B     Out of date  4  -       t changed from 3.5 to 4');
  expect([rowsIn(bookAt(join(folder, 'r.xlsx')))[2][2], csvAt(join(folder, 'r.csv'))[1].t]).toEqual([4, '4']);
  expect(perch(['results', join(folder, 'other.sub'), '--json'])).toMatchObject({
    status: 1,
    json: { error: { code: 'file-missing' } },
  });
}, 120_000);

test('the history’s CSV has each run’s row as it was sent', async () => {
  const { folder, file, list } = study('case, thickness, State', ['A, -2.5, =on']);
  await storeRuns(engine, file);
  edit(list, '-2.5', '3');
  await storeRuns(engine, file);
  const path = join(folder, 'history.csv');
  await engine.calls.exportHistory({ path, search: basename(folder), separator: ';' });
  expect(csvAt(path).map((row) => Object.entries(row).slice(-4).flat())).toEqual(
    ['3', '-2,5'].map((t) => ['Results', folder, 'case', 'A', 'thickness', t, 'State (parameter)', "'=on"]),
  );
});

test('an earlier release’s history has tables, and parameters in its CSV', async () => {
  const old = format1();
  const upgraded = await testEngine(old);
  try {
    const path = old.path('history.csv');
    await upgraded.calls.exportHistory({ path, search: '', separator: ',' });
    const lines = csvAt(path);
    const { file } = old.reported[OLD.wing - 1];
    const { columns } = await upgraded.calls.readTable({ file });
    const casesOf = (id) =>
      lines.filter(({ Submission }) => Submission === `${id}`).map((line) => line[columns[0].name]);
    expect([casesOf(OLD.wing), casesOf(OLD.wingRerun)]).toEqual([['a', 'b', 'c'], ['b']]);
    const rows = await upgraded.calls.tableRows({ file, view: {}, offset: 0, limit: 9 });
    expect(rows.map(({ name, run }) => [name, run.submission])).toEqual([
      ['a', OLD.wing],
      ['b', OLD.wingRerun],
      ['c', OLD.wing],
    ]);
    for (const each of old.reported) expect((await upgraded.calls.readTable(each)).cases).toBeGreaterThan(0);
  } finally {
    await upgraded.close();
  }
});
