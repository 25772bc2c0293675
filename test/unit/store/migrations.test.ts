import Sqlite from 'better-sqlite3';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { formatOf, migrate, MIGRATIONS } from '../../../electron/engine/store/migrate.ts';
import { rewriteJson } from '../../../electron/engine/store/migrations/rewrite-json.ts';

const folder = new URL('../../../electron/engine/store/migrations/', import.meta.url);
const source = (name) => readFileSync(new URL(name, folder), 'utf8').replaceAll('\r\n', '\n');

/** A release adds the digests of its new files. None is ever changed: write another migration. */
const RELEASED = {
  '001.ts': '5bb2fcb2bc1aa415b3cb8749e6c8cd440956083779c54dec83fff939abb8b537',
};

test.each(Object.entries(RELEASED))('%s is as it was released', (name, digest) => {
  expect(createHash('sha256').update(source(name)).digest('hex')).toBe(digest);
});

test('migrations are numbered without a gap, run in that order, and import no live code', async () => {
  const names = readdirSync(folder).sort();
  const numbered = names.filter((name) => /^\d/.test(name));
  expect(numbered).toEqual(MIGRATIONS.map((_, index) => `${String(index + 1).padStart(3, '0')}.ts`));
  for (const [index, name] of numbered.entries())
    expect((await import(new URL(name, folder).pathname)).migrate).toBe(MIGRATIONS[index]);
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
