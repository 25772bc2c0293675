import type { Database } from 'better-sqlite3';

/** Runs record what they were made from. Earlier ones have no record, and theirs is worked out when it is wanted. */
export function migrate(database: Database): void {
  database.exec(`
    CREATE TABLE made_from (
      submission INTEGER PRIMARY KEY REFERENCES submissions (id) ON DELETE CASCADE,
      revision INTEGER NOT NULL,
      record_json TEXT NOT NULL,
      commands_json TEXT NOT NULL
    ) STRICT;

    -- Spares reading a file again while its size and times are as they were.
    CREATE TABLE digests (
      path_key TEXT PRIMARY KEY,
      stamp TEXT NOT NULL,
      digest TEXT NOT NULL
    ) STRICT, WITHOUT ROWID;
  `);
}
