import Sqlite from 'better-sqlite3';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { formatOf, migrate, MIGRATIONS } from '../../../electron/engine/store/migrate.ts';
import { rewriteJson } from '../../../electron/engine/store/migrations/rewrite-json.ts';

const folder = new URL('../../../electron/engine/store/migrations/', import.meta.url);
const source = (name) => readFileSync(new URL(name, folder), 'utf8').replaceAll('\r\n', '\n');

/** A release adds the digests of its new files. None is ever changed: write another migration. */
const RELEASED = {
  '001.ts': '5bb2fcb2bc1aa415b3cb8749e6c8cd440956083779c54dec83fff939abb8b537',
  '002.ts': 'c7d26833cc8dfd517a18963b2b13540b10fa4e76b99838c9703eb63d76e6f99e',
  '003.ts': '1afc60ced97aa038cfa952b9ef8770f63640eb9ea3c9dc639f3e8c6e19e91486',
  '004.ts': '0bd92d2e10224855984296d288ed608c57145ea4ac14a2eea7fc0ce89cb01dc3',
  '005.ts': '73a79707389b067ecf613ace2c60bc4d5c7013e6e7e13cf953ee7473d17f1629',
  '006.ts': '075600ff73f50027da30879257a48299f8a2593ea1f15cd7d2f61b00dfc5e0fe',
  '007.ts': 'eea5324654753fd864c729a7949a1f4754421bbd128981c8256171c2e2a103d7',
  '008.ts': '3dd10498f3db5ad1b125ce7f00bc8397bd8ecbf1396585d1617055ed9b7710e6',
  '009.ts': 'e427bb4b4c8d62fd1c9859a07251541c63c978a583570896ceecee551146d3bf',
  '010.ts': 'd70223c09ce09b973263ff025d03db5e8f978ab3501297836908488f407f82bf',
  '011.ts': '9b2d08588fa4129844b0b996341ed3bac855539d7c092670c39c55d5488a1b23',
  'rewrite-json.ts': '52bfe8f9982a0085fa54870003a396a7b038bf39277107ecd53e797e53ecc1f0',
};

test.each(Object.entries(RELEASED))('%s is as it was released', (name, digest) => {
  expect(createHash('sha256').update(source(name)).digest('hex')).toBe(digest);
});

test('migrations are numbered without a gap, run in that order, and import no live code', async () => {
  const names = readdirSync(folder).sort();
  const numbered = names.filter((name) => /^\d/.test(name));
  expect(numbered).toEqual(MIGRATIONS.map((_, index) => `${String(index + 1).padStart(3, '0')}.ts`));
  for (const [index, name] of numbered.entries())
    expect((await import(fileURLToPath(new URL(name, folder)))).migrate).toBe(MIGRATIONS[index]);
  const imported = names.flatMap((name) => ts.preProcessFile(source(name)).importedFiles.map((file) => file.fileName));
  expect(imported).toContain('better-sqlite3');
  expect(imported.filter((name) => !/^(better-sqlite3|node:.+|\.\/[\w-]+\.ts)$/.test(name))).toEqual([]);
});

test('applies all the missing migrations once, or none of them', () => {
  const database = new Sqlite(':memory:');
  const [a, b, broken] = ['CREATE TABLE a (x)', 'CREATE TABLE b (x)', 'nonsense'].map((sql) => (on) => on.exec(sql));
  migrate(database, [a]);
  expect(() => migrate(database, [a, b, broken])).toThrow('syntax');
  expect(formatOf(database)).toBe(1);
  migrate(database, [a, b]);
  expect(formatOf(database)).toBe(2);
});

test('rewrites every row that it can, and leaves the others as they are', () => {
  const database = new Sqlite(':memory:').exec('CREATE TABLE a (json)');
  const stored = ['{', 'null', ...Array.from({ length: 1200 }, (_, n) => `{"n":${n}}`)];
  for (const json of stored) database.prepare('INSERT INTO a VALUES (?)').run(json);
  rewriteJson(database, 'a', 'json', (old) => old.n + 1);
  expect(database.prepare('SELECT json FROM a').pluck().all()).toEqual([
    '{',
    'null',
    ...Array.from({ length: 1200 }, (_, n) => String(n + 1)),
  ]);
});
