import type { Database } from 'better-sqlite3';

const BATCH = 500;

/**
 * Replaces the JSON in a column by what `change` makes of it. `row` has the row's columns, as stored.
 * A value that isn't JSON, or that `change` can't take, stays as it is, so one bad row never stops an upgrade.
 * Frozen, like the migrations that call it.
 */
export function rewriteJson<Old, Row = Record<string, unknown>>(
  database: Database,
  table: string,
  column: string,
  change: (old: Old, row: Row) => unknown,
): void {
  const select = database.prepare<[number], Row & { row_id: number; old_json: string }>(
    `SELECT rowid AS row_id, ${column} AS old_json, * FROM ${table}
     WHERE rowid > ? AND json_valid(${column}) ORDER BY rowid LIMIT ${BATCH}`,
  );
  const update = database.prepare(`UPDATE ${table} SET ${column} = ? WHERE rowid = ?`);
  for (let rows = select.all(0); rows.length; rows = select.all(rows.at(-1)!.row_id)) {
    for (const row of rows) {
      try {
        update.run(JSON.stringify(change(JSON.parse(row.old_json), row)), row.row_id);
      } catch (error) {
        if (!(error instanceof TypeError)) throw error;
      }
    }
  }
}
