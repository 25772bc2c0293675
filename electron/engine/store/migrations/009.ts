import type { Database } from 'better-sqlite3';

/** Values are read from runs, and can decide whether they succeeded. */
export function migrate(database: Database): void {
  database.exec(`
    -- What a rule, known by its digest, found in a run. The note is the matching line, or why there is no value.
    CREATE TABLE readings (
      submission INTEGER NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
      rule TEXT NOT NULL,
      proc INTEGER NOT NULL,
      value ANY,
      note TEXT NOT NULL,
      PRIMARY KEY (submission, rule, proc)
    ) STRICT, WITHOUT ROWID;

    -- How a run fared against the limits on its values. Their digest is null while a reading may still change.
    CREATE TABLE verdicts (
      submission INTEGER NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
      proc INTEGER NOT NULL,
      limits TEXT,
      fault TEXT,
      PRIMARY KEY (submission, proc)
    ) STRICT, WITHOUT ROWID;

    -- No limit overrules the user. These successes can only be their marks.
    UPDATE jobs SET progress_json = json_set(progress_json, '$.isMarked', json('true'))
    WHERE state = 'succeeded' AND json_valid(progress_json) AND json_valid(plan_json) AND progress_json ->> 'isJudged'
      AND (plan_json -> 'success' IS NULL OR progress_json ->> 'exitCode' IS NULL);
  `);
}
