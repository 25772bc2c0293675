import fc from 'fast-check';
import { win32 } from 'node:path';
import { expect, test } from 'vitest';
import { matcherOf, patternsIn, readFetchRules, writeFetchText } from '../../../core/study/plan/fetch-rules.ts';
import { homeOf, keepApart } from '../../../core/study/plan/results.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { applyEdits } from '../../../core/text.ts';

const raw = String.raw;
const rulesOf = (text) => readFetchRules(parseDocument(text));

test.for([
  ['*.csv', ['a.csv', 'deep/er/B.CSV', '.x.csv'], ['a.csv.bak', 'csv']],
  ['*.csv *.png; plots\\', ['a.png', 'plots/x.dat', 'a/plots/y'], ['plots.txt']],
  ['.\\out\\*.{dat,txt}', ['out/a.dat', 'out/b.txt'], ['x/out/a.dat', 'out/a.bin']],
  ['!*.tmp, !scratch', ['a.dat', 'b/c'], ['b/a.tmp', 'scratch/x']],
  ['"run (2)+?.txt"', ['run (2)+a.txt'], ['run 2a.txt']],
  ['', ['anything'], []],
])('the patterns %s', ([text, wanted, unwanted]) => {
  expect([...wanted, ...unwanted].filter(matcherOf(patternsIn(text)))).toEqual(wanted);
});

test.for([
  ['500', 500],
  ['500mb', 500],
  ['1,5 GB', 1536],
  ['1,500 MB', 1500],
  ['.5 GiB', 512],
])('the limit %s', ([text, megabytes]) => {
  expect(rulesOf(`#Perch-Leave-Over : ${text}\r\nqueue`).rules.largestBytes).toBe(megabytes * 2 ** 20);
});

test('a limit that is no size is an error', () => {
  expect(rulesOf('a = 1\n# perch-leave-over: big\nqueue').diagnostics).toMatchObject([{ severity: 'error', line: 2 }]);
});

test('a rule is written as one comment, whatever is typed, and clearing it restores the file', () => {
  const text = 'executable = a\r\nqueue\r\n';
  const write = (before, typed) => applyEdits(before, writeFetchText(parseDocument(before), 'patterns', typed));
  const written = write(write(text, '*.x'), 'a\nqueue 9, out\\');
  expect(written).toBe('executable = a\r\n# perch-fetch: a queue 9, out/\r\nqueue\r\n');
  expect(write(written, ' ')).toBe(text);
});

const folder = raw`\\files\eng\case 1`;
const job = { mirror: 'out/0', places: [{ there: 'out/0', here: folder }] };
const place = (name) => homeOf(job, `out/0/${name}`, 'win32').to;

test('on Windows, no name leads out of the folder, to a device or into a folder of Perch', () => {
  const parts = ['..', '.', '\\', ' ', 'C:', ':', 'NUL', 'com¹', 'CONIN$', '.perch-1', '.txt', 'a', '/'];
  const names = fc
    .array(fc.constantFrom(...parts), { minLength: 1 })
    .map((each) => each.join(''))
    .filter((name) => name.split(/[\\/]/).every((part) => part && part !== '.'));
  const staysIn = (name) => {
    const way = win32.relative(folder, place(name)).split('\\');
    expect(way).toHaveLength(name.split(/[\\/]/).length);
    for (const part of way) expect(part).not.toMatch(/:|[. ]$|^\.perch-|^(nul|com¹|conin\$) *(\.|$)/i);
  };
  fc.assert(fc.property(names, staysIn), { seed: 6, numRuns: 500 });
});

test('names that Windows cannot tell apart each get a file', () => {
  const placed = ['a.txt', 'A.txt', 'a (2).txt', 'b:c', 'b_c', 'Out', 'out', '.RC', '.rc'].map((name) => ({
    name,
    to: place(name),
    isFolder: name === 'out',
  }));
  const landings = (list) => keepApart(list, 'win32').map(({ name, to }) => `${name} > ${win32.relative(folder, to)}`);
  expect(landings(placed).filter((each) => !/^(.*) > \1$/.test(each))).toEqual([
    '.rc > .rc (2)',
    'Out > Out (2)',
    'a.txt > a (3).txt',
    'b:c > b_c',
    'b_c > b_c (2)',
  ]);
  expect(landings(placed.toReversed())).toEqual(landings(placed));
});
