import type { Database } from 'better-sqlite3';

const keyOf = (path: string): string => (process.platform === 'linux' ? path : path.toLowerCase());

/** Submissions belong to studies, and both can be named, archived and deleted. */
export function migrate(database: Database): void {
  database.function('study_key', keyOf);
  database.exec(`
    -- Its submit file, in lower case where the system ignores case.
    ALTER TABLE submissions ADD COLUMN study TEXT NOT NULL DEFAULT '';
    ALTER TABLE submissions ADD COLUMN name TEXT NOT NULL DEFAULT '';
    ALTER TABLE submissions ADD COLUMN note TEXT NOT NULL DEFAULT '';
    ALTER TABLE submissions ADD COLUMN archived INTEGER NOT NULL DEFAULT 0;
    -- It is shown nowhere. Its rows stay, since its results are still on disk and must not pass for the user's files.
    ALTER TABLE submissions ADD COLUMN deleted INTEGER NOT NULL DEFAULT 0;
    UPDATE submissions SET study = study_key(file);
    CREATE INDEX submissions_by_study ON submissions (deleted, study, id, archived);

    -- Only for those that the user has labelled.
    CREATE TABLE studies (
      study TEXT PRIMARY KEY,
      name TEXT NOT NULL DEFAULT '',
      note TEXT NOT NULL DEFAULT '',
      archived INTEGER NOT NULL DEFAULT 0
    ) STRICT, WITHOUT ROWID;
  `);
}
