import { describe, expect, test } from 'vitest';
import { readInputs } from '../../../core/forms/files.ts';
import { newJobText } from '../../../core/forms/new-job.ts';
import { readRuns, startingRuns } from '../../../core/forms/runs.ts';
import { shownInput, withCases, writtenInputs } from '../../../core/forms/runs/case-folders.ts';
import { writeRuns } from '../../../core/forms/runs/write-runs.ts';
import { Interview } from '../../../core/forms/sweep/interview.ts';
import { refilled } from '../../../core/forms/sweep/refill.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { commandValue, edited } from '../../../core/submit/edit.ts';

const home = { folder: 'C:\\study', platform: 'win32' };
const single = parseDocument(
  `executable = solve.exe\ninput = keys.txt\ntransfer_input_files = mesh.dat, ../lib/, D:\\big.dat\n${newJobText}`,
);
const write = (doc, runs, isOn = true, spent = []) =>
  edited(doc, writeRuns(doc, withCases(doc, runs, isOn, undefined, spent), home));
const tableOf = (...lines) => {
  const [columns, ...rows] = lines.map((line) => line.split(','));
  return { columns, rows };
};
const fill = (doc, ...lines) => write(doc, { mode: 'table', count: '', table: tableOf(...lines) });
const linesOf = (doc) => [readRuns(doc).table.columns, ...readRuns(doc).table.rows].map(String);
const folderOf = (doc) => commandValue(doc, 'initialdir');

describe('a folder for each case', () => {
  test.each([
    [{ mode: 'count', count: '12' }, 'runs/$(Process)'],
    [{ mode: 'names', count: '', variable: 'name', names: ['wing', '200'] }, 'runs/$(name)'],
    [{ mode: 'names', count: '3', variable: 'name', names: ['wing'] }, 'runs/$(name)-$(Step)'],
    [{ mode: 'names', count: '', variable: 'name', names: ['a/b', 'c'] }, 'runs/$(Process)'],
    [{ mode: 'table', count: '', table: tableOf('t,Load_case', '1,LC01', '2,LC02') }, 'runs/$(Load_case)'],
    [{ mode: 'table', count: '', table: tableOf('t,load', '1,100', '2,200') }, 'runs/$(case)'],
    [{ mode: 'table', count: '', table: tableOf('part,t', 'Wing,1', 'wing,2') }, 'runs/$(case)'],
    [{ mode: 'table', count: '', table: tableOf('part,t', 'aux,1', 'wing,2') }, 'runs/$(case)'],
  ])('%j gets %s, and one run undoes it', (runs, folder) => {
    const doc = write(single, runs);
    expect(folderOf(doc)).toBe(folder);
    expect(readRuns(doc).mode).toBe(runs.mode);
    expect(readInputs(doc)).toEqual(['../../mesh.dat', '../../../lib/', 'D:\\big.dat']);
    expect(readInputs(doc).map((entry) => shownInput(doc, entry))).toEqual(readInputs(single));
    expect(['executable', 'input', 'output'].map((name) => commandValue(doc, name))).toEqual([
      'solve.exe',
      '../../keys.txt',
      'job.out',
    ]);
    expect(write(doc, startingRuns('count')).text).toBe(single.text);
    expect(write(write(doc, readRuns(doc), false), readRuns(doc)).text).toBe(doc.text);
  });

  test('an input that is typed later is found, as are a case’s own and those that a column names', () => {
    const doc = fill(single, 'name,file,whole', 'a,data/a.txt,D:\\a', 'b,data/b.txt,D:\\b');
    const typed = [
      'new.dat',
      '"C:\\a b.dat"',
      'runs/$(name)/own.txt',
      '$(file)',
      '$(whole)',
      '$(name).dat',
      'https://x.test/a',
    ];
    expect(writtenInputs(doc, typed)).toEqual([
      '../../new.dat',
      'C:\\a b.dat',
      'own.txt',
      '../../$(file)',
      '$(whole)',
      '../../$(name).dat',
      'https://x.test/a',
    ]);
    const listing = parseDocument(doc.text.replace(/(?<=transfer_input_files = ).*/, '../../$(file), $(whole)'));
    expect(readInputs(fill(listing, 'name,file,whole', 'a,D:\\a,data/a'))).toEqual(['$(file)', '../../$(whole)']);
  });

  test('a folder of the user’s holds them, and results that were bound for a folder still go there', () => {
    const start = parseDocument(
      'initialdir = work\noutput = logs/$(Process).txt\nshould_transfer_files = YES\nqueue\n',
    );
    const doc = write(start, { mode: 'count', count: '3' });
    expect([folderOf(doc), commandValue(doc, 'output')]).toEqual(['work/runs/$(Process)', '../../logs/$(Process).txt']);
    expect(write(doc, { mode: 'count', count: '' }).text).toBe(start.text);
  });

  test.each([
    'should_transfer_files = NO',
    'preserve_relative_paths = true',
    'transfer_input_files = ./',
    'universe = local',
  ])('a job with %s gets none', (line) =>
    expect(write(parseDocument(`${line}\nqueue\n`), { mode: 'count', count: '3' }).text).toBe(`${line}\nqueue 3\n`),
  );

  test.each(['', 'initialdir = runs/$(load)\n', 'initialdir = runs/$(Process)\n', 'initialdir = out-$(t)\n'])(
    'editing a hand-written sweep changes only its rows: %s',
    (line) => {
      const doc = parseDocument(`${line}transfer_input_files = a.dat\nqueue t, load from (\n  1, 100\n  2, 200\n)\n`);
      const runs = { mode: 'table', count: '', table: tableOf('t,load', '1,100', '2,250') };
      expect(edited(doc, writeRuns(doc, runs, home)).text).toBe(doc.text.replace('200', '250'));
    },
  );
});

describe('a case’s name', () => {
  const three = fill(single, 't,load', '1,100', '2,200', '3,300');

  test('stays with its row, and a removed row’s is not given again', () => {
    expect(linesOf(three)).toEqual(['case,t,load', 'case01,1,100', 'case02,2,200', 'case03,3,300']);
    const fewer = fill(three, 'case,t,load', 'case02,2,250', 'case01,1,100');
    expect(linesOf(fill(fewer, ...linesOf(fewer), ',4,400')).slice(1)).toEqual([
      'case02,2,250',
      'case01,1,100',
      'case04,4,400',
    ]);
  });

  test('is not that of a folder on the disk', () => {
    const doc = write(single, { mode: 'table', count: '', table: tableOf('t', '1') }, true, ['Case07', 'notes']);
    expect(linesOf(doc)).toEqual(['case,t', 'case08,1']);
  });

  test('stays with the row that had it when a copy is pasted above', () => {
    expect(linesOf(fill(three, 'case,t,load', 'case01,9,900', 'case01,1,100')).slice(1)).toEqual([
      'case01-2,9,900',
      'case01,1,100',
    ]);
  });

  test('follows the user’s series, and survives their column becoming unusable', () => {
    const own = fill(single, 'case,t', 'LC08,1', 'LC09,2');
    expect(linesOf(fill(own, ...linesOf(own), ',3')).at(-1)).toBe('LC10,3');
    const parts = fill(single, 'part,t', 'wing,1', 'tail,2');
    expect(linesOf(fill(parts, ...linesOf(parts), 'wing,3'))).toEqual([
      'case,part,t',
      'wing,wing,1',
      'tail,tail,2',
      'wing-2,wing,3',
    ]);
  });

  test('is kept when the workbook is read again, reordered, mended and longer', () => {
    const interview = new Interview();
    const fresh = tableOf('t,load', '3.0,300', '1,100', '2,222', '4,400');
    const table = refilled(readRuns(three).table, fresh, 'case', ['load'], interview);
    expect(linesOf(write(three, { mode: 'table', count: '', table })).slice(1)).toEqual([
      'case03,3.0,300',
      'case01,1,100',
      'case02,2,222',
      'case04,4,400',
    ]);
    expect([interview.questions[0].text, ...interview.notes]).toEqual([
      'case02 looks mended.',
      '3 cases kept, 1 row new.',
    ]);
    expect(refilled(readRuns(three).table, fresh, 'case', [], new Interview({ mended: 'other' })).rows[2][0]).toBe('');
  });

  test('a column that a deck uses is asked about, where the new rows lack it', () => {
    const again = (answers) => {
      const interview = new Interview(answers);
      const table = refilled(readRuns(three).table, tableOf('t,F_kN', '1,5', '4,6'), 'case', ['load'], interview);
      return [interview.isOpen, ...[table.columns, ...table.rows].map(String)];
    };
    expect(again({})).toEqual([true, 'case,t,F_kN,load', 'case01,1,5,100', ',4,6,']);
    expect(again({ 'used load': 'from F_kN' })).toEqual([false, 'case,t,load', 'case01,1,5', ',4,6']);
  });
});
