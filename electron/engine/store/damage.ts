import Sqlite, { type Database } from 'better-sqlite3';
import { existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { DAMAGED_HISTORY, type DamagedHistory } from '../../../core/study/history/news.ts';
import { PerchError } from '../../../core/errors.ts';
import { hasSoleUse, isDamage, isOutOfRoom, suspicionOf } from './database-errors.ts';
import { formatOf, migrate, MIGRATIONS, refuseNewer } from './migrate.ts';

/** Checking a larger file would slow every start, so it is checked once damage has been met. */
const ALWAYS_CHECKED_BYTES = 8 * 2 ** 20;

/** Runs `work` on a connection of its own. */
export function withDatabase<Result>(
  file: string,
  options: Sqlite.Options,
  work: (database: Database) => Result,
): Result {
  const database = new Sqlite(file, options);
  try {
    return work(database);
  } finally {
    database.close();
  }
}

export function isDamaged(database: Database): boolean {
  const isSuspect = existsSync(suspicionOf(database.name));
  const isSmall = statSync(database.name).size <= ALWAYS_CHECKED_BYTES;
  const check = isSuspect ? 'integrity_check(1)' : 'quick_check(1)';
  try {
    database.prepare('SELECT 1 FROM sqlite_schema').get();
    if ((isSuspect || isSmall) && database.pragma(check, { simple: true }) !== 'ok') return true;
  } catch (error) {
    if (isDamage(error)) return true;
    throw error;
  }
  rmSync(suspicionOf(database.name), { force: true });
  return false;
}

/** False where the damage is in the way. A full disk is no reason to give anything up. */
function succeeds(work: () => unknown): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (isOutOfRoom(error)) throw error;
    return false;
  }
}

/** The columns by which a table's rows are part of a submission. */
function submissionColumns(database: Database, table: string): string[] {
  const query = `SELECT "from" FROM pragma_foreign_key_list(?) WHERE "table" = 'submissions' AND on_delete = 'CASCADE'`;
  return database.prepare<[string], string>(query).pluck().all(table);
}

/**
 * Copies what can be read into a new database, and gives the number of submissions. Each is copied whole or not at all,
 * since one that lacked some jobs would have its folder removed with their results in it.
 */
function rescue(damaged: Database, fresh: Database): number {
  const values = <Value>(query: string): Value[] => fresh.prepare<[], Value>(query).pluck().all();
  const copy = (table: string, clauses: string = ''): boolean =>
    succeeds(() => {
      const select = damaged.prepare<[], unknown[]>(`SELECT * FROM ${table} ${clauses}`).raw();
      const insert = fresh.prepare(`REPLACE INTO ${table} VALUES (${select.columns().map(() => '?')})`);
      for (const row of select.iterate()) insert.run(row);
    });
  fresh.pragma('foreign_keys = OFF');

  fresh.transaction(() => {
    // From both ends, to get past a damaged page.
    if (!copy('submissions')) copy('submissions', 'ORDER BY id DESC');
    const parts = new Map<string, string[]>();
    for (const table of values<string>("SELECT name FROM sqlite_schema WHERE type = 'table'")) {
      if (/^(?:submissions$|leases$|sqlite_)/.test(table)) continue;
      const columns = submissionColumns(fresh, table);
      parts.set(table, columns);
      if (copy(table) || !columns.length) continue;
      for (const id of values<number>('SELECT id FROM submissions')) {
        if (!copy(table, `WHERE ${columns.map((column) => `${column} = ${id}`).join(' OR ')}`))
          fresh.prepare('DELETE FROM submissions WHERE id = ?').run(id);
      }
    }
    const rescued = '(SELECT id FROM submissions)';
    for (const [table, columns] of parts) {
      for (const column of columns) fresh.exec(`DELETE FROM ${table} WHERE ${column} NOT IN ${rescued}`);
    }
    fresh.exec(`UPDATE submissions SET resubmits = NULL WHERE resubmits NOT IN ${rescued}`);
    // The latest writes may be among the lost, so only the access point can say that these were not sent.
    fresh.exec("UPDATE submissions SET sent_at = created_at WHERE state = 'sending' AND sent_at IS NULL");
  })();
  return values<number>('SELECT count(*) FROM submissions')[0]!;
}

function freeFolderBeside(file: string): string {
  // Swedish dates are ISO 8601's.
  const stem = join(dirname(file), `Damaged history ${new Date().toLocaleDateString('sv')}`);
  let folder = stem;
  for (let copy = 2; existsSync(folder); copy++) folder = `${stem} (${copy})`;
  return folder;
}

/** Moves a damaged database to a folder beside it, and puts what could be rescued in its place. */
export function replaceDamaged(file: string): DamagedHistory {
  const folder = freeFolderBeside(file);
  const successor = `${file}-rescued`;
  for (const left of [successor, `${successor}-journal`]) rmSync(left, { force: true });
  const news = withDatabase(file, { timeout: 0 }, (damaged) => {
    // Another Perch would go on writing to the file that was set aside.
    if (!hasSoleUse(damaged)) {
      const message = `Perch’s history, ${file}, is damaged, and another Perch has it open. Close that one and try again.`;
      throw new PerchError('history-damaged', message);
    }
    // This lets SQLite read a file that has lost its end.
    succeeds(() => damaged.unsafeMode().pragma('writable_schema = ON'));
    let format = 0;
    succeeds(() => (format = formatOf(damaged)));
    refuseNewer(file, format);
    return withDatabase(successor, {}, (fresh): DamagedHistory => {
      // Its rows fit only the tables of its own format.
      migrate(fresh, MIGRATIONS.slice(0, format || undefined));
      const found = { folder, rescued: rescue(damaged, fresh) };
      migrate(fresh);
      fresh.prepare('REPLACE INTO remembered VALUES (?, ?)').run(DAMAGED_HISTORY, JSON.stringify(found));
      return found;
    });
  });
  mkdirSync(folder);
  for (const part of [`${file}-wal`, `${file}-shm`, `${file}-journal`, file]) {
    if (existsSync(part)) renameSync(part, join(folder, basename(part)));
  }
  renameSync(successor, file);
  rmSync(suspicionOf(file), { force: true });
  return news;
}
