import Sqlite, { type Database } from 'better-sqlite3';
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import type { DamagedHistory } from '../../../core/study/history/news.ts';
import { PerchError, toFailure } from '../../../core/errors.ts';
import { isDamaged, replaceDamaged, withDatabase } from './damage.ts';
import { databaseFile, hasSoleUse, isDamage, isOutOfRoom } from './database-errors.ts';
import { formatOf, migrate, MIGRATIONS } from './migrate.ts';

export type { Database };

const BUSY_TIMEOUT_MS = 10_000;
/** Long enough for a starting window to read its first screen. */
const UPGRADE_TIMEOUT_MS = 2000;
const TURN_TIMEOUT_MS = 60_000;

/** One process opens the database at a time. SQLite's lock on an empty file is one that ends with its holder. */
function inTurn<Result>(file: string, work: () => Result): Result {
  const turn = new Sqlite(`${file}-turn`, { timeout: TURN_TIMEOUT_MS });
  try {
    turn.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return work();
  } finally {
    turn.close();
  }
}

/** Keeps a copy that the older Perch can still open, where there is room for one. */
function upgrade(database: Database): void {
  if (!hasSoleUse(database)) {
    const message = `An older Perch has ${database.name} open. Close it and try again, so that this one can upgrade your history.`;
    throw new PerchError('history-busy', message);
  }
  const copy = database.name.replace(/\.db$/, `-format-${formatOf(database)}.db`);
  const partial = `${copy}.part`;
  try {
    rmSync(partial, { force: true });
    database.prepare('VACUUM INTO ?').run(partial);
    renameSync(partial, copy);
  } catch (error) {
    rmSync(partial, { force: true });
    if (!isOutOfRoom(error)) throw error;
  }
  migrate(database);
  try {
    database.exec('VACUUM');
  } catch {
    // The room that the upgrade has freed is then used again instead.
  }
}

function openIfSound(file: string): Database | undefined {
  const database = new Sqlite(file, { timeout: BUSY_TIMEOUT_MS });
  try {
    if (isDamaged(database)) return void database.close();
    const format = formatOf(database);
    if (format > 0 && format < MIGRATIONS.length) {
      database.close();
      withDatabase(file, { timeout: UPGRADE_TIMEOUT_MS }, upgrade);
      return openIfSound(file);
    }
    migrate(database);
    database.pragma('journal_mode = WAL');
    // A plan must outlast a power cut, or its jobs could be sent twice.
    database.pragma('synchronous = FULL');
    database.pragma('foreign_keys = ON');
    return database;
  } catch (error) {
    database.close();
    // A large file is not checked beforehand, so its upgrade may be the first to meet the damage.
    if (isDamage(error)) return undefined;
    throw error;
  }
}

/** The one database, which the window and the command may have open at the same time. A damaged one is set aside. */
export function openDatabase(home: string, onDamage?: (news: DamagedHistory) => void): Database {
  const file = databaseFile(home);
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    return inTurn(file, () => {
      const sound = openIfSound(file);
      if (sound) return sound;
      const news = replaceDamaged(file);
      onDamage?.(news);
      return openIfSound(file)!;
    });
  } catch (error) {
    if (error instanceof PerchError) throw error;
    const remedy = isOutOfRoom(error)
      ? 'The disk or your quota is full: free some space'
      : 'Check that you may write there and that the disk has room';
    throw new PerchError(
      'database-unreadable',
      `Perch can’t open its history, ${file}. ${remedy}, then start Perch again.`,
      toFailure(error).message,
    );
  }
}
