import { existsSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { folderTable } from '../../../core/forms/sweep/folder.ts';
import { keepItems, placeItems } from '../../../electron/engine/workspace/item-files.ts';
import { fill } from '../../support/cells.ts';

const lines = ({ rows }) => rows.map((row) => row.join('|'));
const folder = mkdtempSync(join(tmpdir(), 'perch-items-'));
afterAll(() => rmSync(folder, { recursive: true }));

test.each([
  'name,load\nwing,1.5\ntail,007\n',
  'name;load\r\nwing;1,5\r\ntail;007\r\n',
  'name, load\nwing, "1,5"\ntail, 007\n',
  '```csv\nname,load\nwing,1.5\ntail,007\n```\n',
  'name,load\n,kN\nwing,1.5\ntail,007\nTotal,8.5\n',
  'name,load\nwing,1.5\ntail,="007"',
  'sep=;\nname;load\nwing;1,5\ntail;007',
  'name\tload\rwing\t1.5\rtail\t007\r',
  'name,load\n-,kN\nwing,1.5\nname,load\ntail,007\nAverage,4.25\n',
  'name|load\n---|---\nwing|1.5\ntail|007\n',
  'Wing study\n\nname,load\n\nwing,"1,5"\n,\ntail,007\n\n',
  'Wing study, May;;\n;;\n;name;load\n;wing;1,5\n;tail;007\n',
])('%j', (text) => {
  expect(fill(text, { answers: { comma: 'plain' } })).toMatchObject({
    open: [],
    columns: ['name', 'load'],
    rows: [
      ['wing', '1.5'],
      ['tail', '007'],
    ],
  });
});

test.each([
  ['wing.dat\ntail.dat\nfin.dat'],
  ['in\\my wing (2).dat\nin\\größe.inp'],
  ['C:\\runs\\wing\nC:\\runs\\tail'],
  ['case1\ncase2\ncase10'],
  ['wing.dat\n\ntail.dat\nfin.dat'],
  ['wing.dat,steel\ntail.dat,oak'],
  ['wing,steel\ntail,steel\nfin,oak'],
  ['wing,10,a\ntail,20,b'],
  ['2024-05-01\n2024-05-02'],
  ['wing.dat'],
  ['wing.dat\ntail.dat,2,3\nfin.dat,4,5\nrib.dat,6,7'],
])('%j has no heading, and keeps its first row', (text) => {
  const { rows, open } = fill(text, { answers: { remarks: 'run' } });
  expect([rows.length, open]).toEqual([text.split(/\n+/).length, []]);
});

test.each([
  ['File name\nwing.dat\ntail.dat', ['File_name']],
  ['x1,x2\n1,2\n3,4', ['x1', 'x2']],
  ['wing.span\twing.chord\n1\t2', ['wing_span', 'wing_chord']],
])('%j has a heading', (text, columns) => expect(fill(text)).toMatchObject({ columns, open: [] }));

test.each(['wing\ntail\nfin', 'README\na.dat\nb.dat', 'case,2023,2024\nwing,1,2\ntail,3,4'])(
  'whether %j has a heading is asked',
  (text) => {
    expect(fill(text).open).toEqual(['heading']);
    expect(fill(text, { answers: { heading: 'run' } }).rows).toHaveLength(3);
    expect(fill(text, { answers: { heading: 'names' } }).rows).toHaveLength(2);
  },
);

test('a heading that is only likely is said, and the user can name another row', () => {
  expect(fill('wing,auto\ntail,2\nfin,3').said).toMatch(/“wing, auto”/);
  expect(fill('a,b\nc,d\n1,2', { header: 2 })).toMatchObject({
    columns: ['c', 'd'],
    said: expect.stringMatching(/Left out 1 row/),
  });
  expect(lines(fill('name,load\nwing,1', { header: 'none' }))).toEqual(['name|load', 'wing|1']);
});

test.each([
  ['units', 'name,load,t\n-,kN,°C\nwing,1,2\ntail,3,4', 'leave'],
  ['units', 'name,load\n–,N/mm²\nwing,1', 'leave'],
  ['units', 'name,n,load\nUnit,1,kN\nwing,1,2\ntail,3,4', 'leave'],
  ['units', 'name,load\n[-],[kN]\nwing,1', 'leave'],
  ['units', 'name,load\n-,furlongs\nwing,1\ntail,2', 'leave'],
  ['units', 'name,load\n-,kN\nwing,#N/A\ntail,2\nfin,auto', 'leave'],
  ['units', 'name,wood,load\n-,grade,daN\nwing,oak,1\ntail,ash,2', 'leave'],
  ['second-heading', 'name,load\nwing,1\n\npart,speed\nrib,3'],
  ['units', 'load\nkN\n1\n2', 'leave'],
  ['totals', 'name,load\nwing,1\nSubtotal,1\ntail,2', 'leave'],
  ['totals', 'name,load\nwing,1\nTotal,1', 'leave'],
  ['repeated-names', 'name,load\nwing,1\nname,load\ntail,2', 'leave'],
  ['remarks', 'name,a,b\nwing,1,2\nSeries B,,\ntail,3,4\nfin,5,6'],
  ['remarks', 'name,load\nwing,1\ntail,2\n\nChecked by Ann'],
  ['remarks', 'name,load\nwing,1\n# rib,5\ntail,2'],
  ['errors', 'name\tload\nwing\t#DIV/0!\ntail\t2'],
  ['errors', 'name\tload\nwing\t#####\ntail\t2'],
  ['errors', 'name;load\nwing;#WERT!\ntail;2'],
  ['overfull', 'name,load\nwing,1,5\ntail,2\nfin,3'],
  ['far', `name,load\nwing,1\n${'\n'.repeat(499_997)}tail,2`],
])('case %#: a doubtful row (%s) is put to the user', (id, text, answer = undefined) => {
  expect(fill(text).questions).toContainEqual(expect.objectContaining({ id, answer }));
  const count = (chosen) => fill(text, { answers: { [id]: chosen } }).rows.length;
  expect(count('run') - count('leave')).toBe(1);
});

test.each([
  'name,mesh\nwing,auto\ntail,2\nsum,3',
  'name,load\n-,-5\ntail,2\nfin,3',
  'name,load\ntotal,1\ntail,2\n#3,4',
])('the cases of %j only resemble such rows', (text) =>
  expect(fill(text)).toMatchObject({ said: '', rows: { length: 3 } }),
);

test('what is changed, lacking or refused is said', () => {
  expect(fill('name,b\n"x\ny",2')).toMatchObject({ rows: [['x y', '2']], said: expect.stringMatching(/Line breaks/) });
  expect(fill('name;b\nx;2\ny;4;5').said).toMatch(/Row 3 has “5” in a column that has no name/);
  expect(fill('name,b\nx,2\ny,\nz,3').said).toMatch(/Row 3, “y”, lacks a value/);
  expect(fill('1\n\n3').said).toMatch(/above “3”, make no job/);
  expect(fill('name\tb\nx\t 2 ')).toMatchObject({
    rows: [['x', '2']],
    said: expect.stringMatching(/Spaces start or end 1 cell/),
  });
  expect(fill('name,b\n"x, y", z\nu,v\n').rows[0]).toEqual(['x, y', ' z']);
  expect(() => fill('a,b\n1,2\n"3,4\n')).toThrow(/row 3/);
  expect(() => fill(`name\n${'x\n'.repeat(200_001)}`)).toThrow(/200,000 rows/);
});

test('columns that spaces separate are read once the user says so', () => {
  expect(lines(fill('name  load\n "left wing"\t10\ntail   20 ', { separator: ' ' }))).toEqual([
    'left wing|10',
    'tail|20',
  ]);
});

test('files come in natural order, with their bare names', () => {
  const entries = ['c10.a.dat', 'c2.dat'].map((name) => ({ kind: 'file', name, path: `in/${name}` }));
  expect(folderTable(entries, String, []).rows).toEqual([
    ['in/c2.dat', 'c2'],
    ['in/c10.a.dat', 'c10.a'],
  ]);
});

test('rows that another tab reads outlast any number of edits in this one', async () => {
  const unsaved = join(folder, 'two tabs');
  const [theirs, dropped] = await Promise.all(['a\n', 'b\n'].map((text) => keepItems(unsaved, { text, inUse: [] })));
  for (const path of [theirs, dropped]) utimesSync(path, 1, 1);
  for (let edit = 0; edit < 101; edit++) await keepItems(unsaved, { text: `${edit}\n`, inUse: [basename(theirs)] });
  expect([theirs, dropped].map(existsSync)).toEqual([true, false]);
});

test('an item file is reused when it is the same, and never written over', async () => {
  const request = {
    items: await keepItems(join(folder, 'unsaved'), { text: '1, 2\n', inUse: [] }),
    submitFile: join(folder, 'my wing.sub'),
  };
  const name = await placeItems(request);
  expect(await placeItems(request)).toBe(name);
  writeFileSync(join(folder, name), 'theirs');
  expect(readFileSync(join(folder, await placeItems(request)), 'utf8')).toBe('1, 2\n');
  expect(readFileSync(join(folder, name), 'utf8')).toBe('theirs');
});
