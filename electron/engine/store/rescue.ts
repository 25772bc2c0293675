import type { Database } from 'better-sqlite3';
import { isOutOfRoom } from './database-errors.ts';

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
export function rescue(damaged: Database, fresh: Database): number {
  const values = <Value>(query: string): Value[] => fresh.prepare<[], Value>(query).pluck().all();
  const copy = (table: string, clauses: string = ''): boolean =>
    succeeds(() => {
      const select = damaged.prepare<[], unknown[]>(`SELECT * FROM ${table} ${clauses}`).raw();
      const insert = fresh.prepare(`REPLACE INTO ${table} VALUES (${select.columns().map(() => '?')})`);
      for (const row of select.iterate()) insert.run(row);
    });
  // This lets SQLite read a file that has lost its end.
  succeeds(() => damaged.unsafeMode().pragma('writable_schema = ON'));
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
