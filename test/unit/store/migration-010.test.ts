import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { migrate, MIGRATIONS } from '../../../electron/engine/store/migrate.ts';
import { format1, OLD } from '../../support/format-1.ts';

test('old submissions get no made-up record, and a record goes with its submission', () => {
  const database = new Sqlite(format1().databaseFile);
  migrate(database, MIGRATIONS.slice(0, 10));
  const records = database.prepare('SELECT count(*) FROM made_from').pluck();
  expect(records.get()).toBe(0);
  database.prepare("INSERT INTO made_from VALUES (?, 1, '{}', '{}')").run(OLD.notSent);
  expect(records.get()).toBe(1);
  database.prepare('DELETE FROM submissions WHERE id = ?').run(OLD.notSent);
  expect(records.get()).toBe(0);
  database.close();
});
