import type { Database } from 'better-sqlite3';

/** What Perch sees of running jobs is kept, since an eviction takes their files with it. */
export function migrate(database: Database): void {
  database.exec(`
    -- What one look at a file added to a value's curve, as doubles. The search is known by its digest. Only the latest
    -- look keeps its place, by which the next finds where to go on.
    CREATE TABLE looks (
      id INTEGER PRIMARY KEY,
      submission INTEGER NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
      proc INTEGER NOT NULL,
      search TEXT NOT NULL,
      attempt INTEGER NOT NULL,
      starts_anew INTEGER NOT NULL,
      readings BLOB NOT NULL,
      place_json TEXT
    ) STRICT;
    CREATE INDEX looks_by_job ON looks (submission, proc, search);

    -- A job's progress number in its latest attempt, by the rule with this digest.
    CREATE TABLE paces (
      submission INTEGER NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
      proc INTEGER NOT NULL,
      attempt INTEGER NOT NULL,
      rule TEXT NOT NULL,
      seen_at INTEGER NOT NULL,
      pace_json TEXT NOT NULL,
      PRIMARY KEY (submission, proc)
    ) STRICT, WITHOUT ROWID;
  `);
}
