import Sqlite from 'better-sqlite3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openDatabase } from '../../../electron/engine/store/database.ts';
import { Remembered } from '../../../electron/engine/store/remembered.ts';
import { tellingFolder } from '../../../core/study/study.ts';
import { isSamePath, kindOfFile } from '../../../renderer/documents/names.ts';
import { readDrafts } from '../../../renderer/documents/stored.ts';
import { format1 } from '../../support/format-1.ts';

const untitled = { text: '', encoding: 'utf-8' };

test('a file is the same in any letter case, and with either slash, only on Windows', () => {
  expect(isSamePath('C:\\Users\\José\\Wing.sub', 'c:/users/JOSÉ/wing.SUB', 'win32')).toBe(true);
  expect(isSamePath('\\\\Server\\Share\\a.sub', '\\\\server\\share\\x\\..\\A.sub', 'win32')).toBe(true);
  expect(isSamePath('C:\\a\\wing.sub', 'D:\\a\\wing.sub', 'win32')).toBe(false);
  expect(isSamePath('/a/Wing.sub', '/a/wing.sub', 'linux')).toBe(false);
});

test('a file’s name says which kind of tab it gets', () => {
  const names = ['a.SUB', 'C:\\Condor\\condor_config', '/etc/90-site.conf', 'job.txt', 'config.sub'];
  expect(names.map(kindOfFile)).toEqual(['job', 'rules', 'rules', undefined, 'job']);
});

test.each([
  [
    ['C:\\lift\\a.sub', 'C:\\drag\\b.sub'],
    ['', ''],
  ],
  [
    ['C:\\lift\\a.sub', 'C:\\drag\\A.sub'],
    ['lift', 'drag'],
  ],
  [
    ['C:\\2024\\run\\a.sub', 'C:\\2025\\RUN\\a.sub'],
    ['2024\\…', '2025\\…'],
  ],
  [
    ['C:\\run\\a.sub', 'D:\\run\\a.sub'],
    ['C:\\…', 'D:\\…'],
  ],
])('%j are told apart as %j', (paths, folders) => {
  expect(paths.map((path) => tellingFolder(path, paths, 'win32'))).toEqual(folders);
});

test('no two files of one name get the same words', () => {
  const path = fc.array(fc.constantFrom('a', 'b', 'c'), { maxLength: 4 }).map((up) => ['', ...up, 'x.sub'].join('/'));
  fc.assert(
    fc.property(fc.uniqueArray(path, { maxLength: 6 }), (paths) => {
      expect(new Set(paths.map((each) => tellingFolder(each, paths, 'linux'))).size).toBe(paths.length);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a damaged draft keeps its text but not its path, and none is lost for a stale order', () => {
  const origin = { text: 'old', encoding: 'utf-8', path: '/a.sub' };
  const entries = Object.entries({
    'draft:unlisted': JSON.stringify({ kind: 'rules', text: 'mine', origin, page: 7 }),
    'draft:odd': JSON.stringify({ kind: 'job', text: 'mine', origin: { ...origin, encoding: 'ebcdic' } }),
    'draft:cut': '{"kind":"job","text":"executa',
    'draft:closed': 'null',
    templates: '[]',
  });
  expect(readDrafts(entries, ['closed', 'cut', 'odd', 'gone'])).toEqual([
    ['cut', { kind: 'job', text: '{"kind":"job","text":"executa', origin: untitled }],
    ['odd', { kind: 'job', text: 'mine', origin: untitled }],
    ['unlisted', { kind: 'rules', text: 'mine', origin }],
  ]);
});

function upgraded(changes = {}) {
  const old = format1();
  const before = new Sqlite(old.databaseFile);
  for (const [name, json] of Object.entries(changes)) new Remembered(before).set(name, json);
  before.close();
  const database = openDatabase(old.home);
  const all = new Remembered(database).all();
  database.close();
  const drafts = readDrafts(Object.entries(all), JSON.parse(all.tabs).order).map(([, draft]) => draft);
  return { old, all, drafts };
}

test('format 1’s draft and pool rules become tabs', () => {
  const { old, all, drafts } = upgraded({ navigation: '{"screen":"rules","step":"runs"}' });
  const text = old.read('wing/wing.sub');
  expect(drafts).toMatchObject([
    { kind: 'job', page: 'runs', origin: { text, encoding: 'utf-8', path: expect.stringMatching(/wing\.sub$/) } },
    { kind: 'rules', text: '# rules not saved yet', origin: untitled },
  ]);
  expect(drafts[0].text).toContain('# not saved yet');
  expect([all.screen, all.draft, all.siteRules, all.navigation]).toEqual(['"rules"', undefined, undefined, undefined]);
});

test('rules keep their file, code page and stamp, empty ones get no tab, and a cut draft is kept as text', () => {
  const origin = { text: 'ü', path: '/site.config' };
  const siteRules = JSON.stringify({ origin: { ...origin, codePage: 'windows-1250' }, text: 'ł', begun: 5 });
  expect(upgraded({ siteRules }).drafts[1]).toEqual({
    kind: 'rules',
    text: 'ł',
    begun: 5,
    origin: { ...origin, encoding: 'windows-1250' },
  });
  const { drafts } = upgraded({ siteRules: '{"origin":{"text":""},"text":"","begun":5}', draft: '{"text":"queue' });
  expect(drafts).toEqual([{ kind: 'job', text: '{"text":"queue', origin: untitled }]);
});
