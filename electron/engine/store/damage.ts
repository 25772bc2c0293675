import Sqlite, { type Database } from 'better-sqlite3';
import { existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { DAMAGED_HISTORY, type DamagedHistory } from '../../../core/damaged-history.ts';
import { PerchError } from '../../../core/errors.ts';
import { isBusy, isDamage, suspicionOf } from './database-errors.ts';
import { rescue } from './rescue.ts';

/** Checking a larger file would slow every start, so it is checked once damage has been met. */
const ALWAYS_CHECKED_BYTES = 8 * 2 ** 20;

/** Runs `work` on a connection of its own. */
function withDatabase<Result>(file: string, options: Sqlite.Options, work: (database: Database) => Result): Result {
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

/** Another Perch would go on writing to the file that was set aside. */
function requireSoleUse(damaged: Database): void {
  try {
    damaged.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK');
  } catch (error) {
    if (isDamage(error)) return;
    if (!isBusy(error)) throw error;
    throw new PerchError(
      'history-damaged',
      `Perch’s history, ${damaged.name}, is damaged, and another Perch has it open. Close that one and try again.`,
    );
  }
}

function freeFolderBeside(file: string): string {
  // Swedish dates are ISO 8601's.
  const stem = join(dirname(file), `Damaged history ${new Date().toLocaleDateString('sv')}`);
  let folder = stem;
  for (let copy = 2; existsSync(folder); copy++) folder = `${stem} (${copy})`;
  return folder;
}

/** Moves a damaged database to a folder beside it, and puts what could be rescued in its place. */
export function replaceDamaged(file: string, makeTables: (database: Database) => void): DamagedHistory {
  const folder = freeFolderBeside(file);
  const successor = `${file}-rescued`;
  for (const left of [successor, `${successor}-journal`]) rmSync(left, { force: true });
  const news = withDatabase(file, { timeout: 0 }, (damaged) => {
    requireSoleUse(damaged);
    return withDatabase(successor, {}, (fresh): DamagedHistory => {
      makeTables(fresh);
      const found = { folder, rescued: rescue(damaged, fresh) };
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
