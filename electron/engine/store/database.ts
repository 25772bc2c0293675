import Sqlite, { type Database } from 'better-sqlite3';
import { mkdirSync } from 'node:fs';
import type { DamagedHistory } from '../../../core/damaged-history.ts';
import { PerchError, toFailure } from '../../../core/errors.ts';
import { isDamaged, replaceDamaged } from './damage.ts';
import { databaseFile, isOutOfRoom } from './database-errors.ts';
import { migrate } from './migrate.ts';

export type { Database };

const BUSY_TIMEOUT_MS = 10_000;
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

function openIfSound(file: string): Database | undefined {
  const database = new Sqlite(file, { timeout: BUSY_TIMEOUT_MS });
  try {
    if (isDamaged(database)) return void database.close();
    migrate(database);
    database.pragma('journal_mode = WAL');
    // A plan must outlast a power cut, or its jobs could be sent twice.
    database.pragma('synchronous = FULL');
    database.pragma('foreign_keys = ON');
    return database;
  } catch (error) {
    database.close();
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
      const news = replaceDamaged(file, migrate);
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
