import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ConnectionStore } from '../../../electron/engine/store/connection-store.ts';
import { openDatabase } from '../../../electron/engine/store/database.ts';

const newHome = () => mkdtempSync(join(tmpdir(), 'perch-'));

test('uses WAL and strict tables, and refuses a newer database', () => {
  const home = newHome();
  const database = openDatabase(home);
  expect(database.pragma('journal_mode', { simple: true })).toBe('wal');
  expect(database.pragma('table_list').filter(({ name, strict }) => !strict && !name.startsWith('sqlite_'))).toEqual(
    [],
  );
  database.pragma('user_version = 999');
  expect(() => openDatabase(home)).toThrow('A newer Perch');
});

test('never lets one connection overwrite another', () => {
  const store = new ConnectionStore(openDatabase(newHome()));
  for (const name of ['Lab', 'Office']) store.save({ kind: 'local', name });
  expect(() => store.save({ kind: 'local', name: 'lab' }, 'Office')).toThrow('already called “Lab”');
  store.save({ kind: 'local', name: 'LAB' }, 'Lab');
  expect(() => store.get('Home')).toThrow('Use “LAB” or “Office”');
});
