import type { Database } from 'better-sqlite3';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PerchError, type ErrorCode } from '../../../core/errors.ts';
import { unreadable } from './store.ts';

export const databaseFile = (home: string): string => join(home, 'perch.db');

const codeOf = (error: unknown): string => String((error as { code?: unknown } | undefined)?.code);

export const isDamage = (error: unknown): boolean => /^SQLITE_(?:CORRUPT|NOTADB)/.test(codeOf(error));

const isBusy = (error: unknown): boolean => /^SQLITE_(?:BUSY|LOCKED)/.test(codeOf(error));

/** SQLite reports a quota, and no room for the index of its log, as errors of input and output. */
export const isOutOfRoom = (error: unknown): boolean =>
  /^(?:ENOSPC|EDQUOT|SQLITE_FULL|SQLITE_IOERR_(?:WRITE|FSYNC|SHMSIZE))$/.test(codeOf(error));

/** Takes the file for this connection alone, until it closes. False while another has it open. */
export function hasSoleUse(database: Database): boolean {
  try {
    database.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK');
    return true;
  } catch (error) {
    if (isBusy(error) || isDamage(error)) return !isBusy(error);
    throw error;
  }
}

/** While this file exists, the next start checks every page of the database. */
export const suspicionOf = (file: string): string => `${file}-suspect`;

/** The sentence for a failure of the database in the data folder `home`. Any other error is given back. */
export function databaseError(error: unknown, home: string): unknown {
  if (!codeOf(error).startsWith('SQLITE_')) return error;
  // From a query that looks inside a stored value.
  if ((error as Error).message === 'malformed JSON') return unreadable('a job', 'It is not JSON.');
  const file = databaseFile(home);
  const failure = (code: ErrorCode, message: string): PerchError =>
    new PerchError(code, message, (error as Error).message);
  if (isOutOfRoom(error)) {
    return failure(
      'history-full',
      `There is no room for Perch’s history, ${file}: the disk or your quota is full. Free some space and try again.`,
    );
  }
  if (isBusy(error)) {
    return failure('history-busy', `Another program is keeping Perch’s history, ${file}, busy. Try again in a moment.`);
  }
  if (!isDamage(error)) return error;
  try {
    writeFileSync(suspicionOf(file), '');
  } catch {
    // The damage is noted again when it is next met.
  }
  return failure(
    'history-damaged',
    `Perch’s history, ${file}, is damaged. Close Perch and start it again: it keeps that file and rescues what it can. Submitted jobs keep running.`,
  );
}
