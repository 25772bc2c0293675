import type { Database } from 'better-sqlite3';

/** A submission has several clusters, knows when it was last live, and can say why it has come to a stand. */
export function migrate(database: Database): void {
  database.exec(`
    -- The number and size of each. The column "cluster" stays the first.
    ALTER TABLE submissions ADD COLUMN clusters_json TEXT NOT NULL DEFAULT '[]';
    -- When its event log was last read to the end.
    ALTER TABLE submissions ADD COLUMN seen_at INTEGER;
    -- The log was deleted or replaced, so events are lost.
    ALTER TABLE submissions ADD COLUMN log_broken INTEGER NOT NULL DEFAULT 0;
    -- Waiting and running jobs that will not end by themselves.
    ALTER TABLE submissions ADD COLUMN stuck_json TEXT NOT NULL DEFAULT 'null';

    UPDATE submissions SET clusters_json = json_array(json_object(
      'number', cluster, 'jobs', (SELECT count(*) FROM jobs WHERE submission = submissions.id)))
    WHERE cluster IS NOT NULL;

    UPDATE submissions SET seen_at = (
      SELECT max(coalesce(progress_json ->> 'endedAt', progress_json ->> 'startedAt'))
      FROM jobs WHERE submission = submissions.id AND json_valid(progress_json))
    WHERE state = 'submitted';
  `);
}
