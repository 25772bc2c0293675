import type { Database } from 'better-sqlite3';
import { PerchError } from '../../../core/errors.ts';
import { migrate as format1 } from './migrations/001.ts';
import { migrate as format2 } from './migrations/002.ts';
import { migrate as format3 } from './migrations/003.ts';
import { migrate as format4 } from './migrations/004.ts';
import { migrate as format5 } from './migrations/005.ts';
import { migrate as format6 } from './migrations/006.ts';
import { migrate as format7 } from './migrations/007.ts';
import { migrate as format8 } from './migrations/008.ts';
import { migrate as format9 } from './migrations/009.ts';
import { migrate as format10 } from './migrations/010.ts';
import { migrate as format11 } from './migrations/011.ts';

export type Migration = (database: Database) => void;

/** Entry N - 1 makes format N. Once released, it never changes: add another. */
export const MIGRATIONS: readonly Migration[] = [
  format1,
  format2,
  format3,
  format4,
  format5,
  format6,
  format7,
  format8,
  format9,
  format10,
  format11,
];

export const formatOf = (database: Database): number => database.pragma('user_version', { simple: true }) as number;

export function refuseNewer(file: string, format: number): void {
  if (format <= MIGRATIONS.length) return;
  const message = `A newer Perch has used ${file}, and this one can’t read it. Install the newer version; your history is untouched.`;
  throw new PerchError('database-newer', message);
}

/**
 * Applies the steps that the database lacks: all of them, or none.
 * Foreign keys are off meanwhile, so that a step can rebuild a table without its dependants being deleted.
 */
export function migrate(database: Database, steps: readonly Migration[] = MIGRATIONS): void {
  refuseNewer(database.name, formatOf(database));
  if (formatOf(database) === steps.length) return;
  const applyMissing = database.transaction(() => {
    for (const step of steps.slice(formatOf(database))) step(database);
    database.pragma(`user_version = ${steps.length}`);
  });
  database.pragma('foreign_keys = OFF');
  try {
    applyMissing.immediate();
  } finally {
    database.pragma('foreign_keys = ON');
  }
}
