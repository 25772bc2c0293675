import type { Database } from 'better-sqlite3';

/** Format 1. Columns that end in `_json` hold JSON, and times are milliseconds. */
export function migrate(database: Database): void {
  database.exec(TABLES);
}

const TABLES = `
CREATE TABLE connections (
  name TEXT PRIMARY KEY COLLATE NOCASE,
  connection_json TEXT NOT NULL
) STRICT;

CREATE TABLE host_keys (
  host TEXT NOT NULL COLLATE NOCASE,
  port INTEGER NOT NULL,
  algorithm TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  PRIMARY KEY (host, port)
) STRICT;

CREATE TABLE pool_snapshots (
  connection TEXT PRIMARY KEY COLLATE NOCASE REFERENCES connections (name) ON DELETE CASCADE ON UPDATE CASCADE,
  snapshot_json TEXT NOT NULL
) STRICT;

CREATE TABLE remembered (
  name TEXT PRIMARY KEY,
  json TEXT NOT NULL
) STRICT;

CREATE TABLE logins (
  account TEXT PRIMARY KEY,
  needs_json TEXT NOT NULL
) STRICT;

CREATE TABLE submissions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  token TEXT NOT NULL UNIQUE,
  file TEXT NOT NULL,
  connection_json TEXT NOT NULL,
  choices_json TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  state TEXT NOT NULL,
  resubmits INTEGER REFERENCES submissions (id) ON DELETE SET NULL,
  -- Its own folder on the access point.
  root TEXT NOT NULL,
  -- Set just before condor_submit starts. While it is null, the pool can't have the jobs.
  sent_at INTEGER,
  cluster INTEGER,
  log_offset INTEGER NOT NULL DEFAULT 0,
  -- How far the event log's zoneless times are ahead of UTC.
  log_zone INTEGER,
  set_aside TEXT,
  fetch_paused INTEGER NOT NULL DEFAULT 0,
  failure_json TEXT
) STRICT;
CREATE INDEX submissions_by_state ON submissions (state);

-- Apart from the row above, which is rewritten often and listed in bulk.
CREATE TABLE plans (
  submission INTEGER PRIMARY KEY REFERENCES submissions (id) ON DELETE CASCADE,
  text TEXT NOT NULL,
  -- All but the jobs.
  plan_json TEXT NOT NULL
) STRICT;

CREATE TABLE jobs (
  submission INTEGER NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
  -- Its place among the jobs that were sent. Its place in the submit file is in its plan.
  proc INTEGER NOT NULL,
  state TEXT NOT NULL,
  -- It has stopped since its files were last fetched.
  unfetched INTEGER NOT NULL DEFAULT 0,
  success_exit_code INTEGER NOT NULL,
  progress_json TEXT NOT NULL,
  plan_json TEXT NOT NULL,
  PRIMARY KEY (submission, proc)
) STRICT;
CREATE INDEX jobs_by_state ON jobs (submission, state, unfetched);

CREATE TABLE leases (
  submission INTEGER PRIMARY KEY REFERENCES submissions (id) ON DELETE CASCADE,
  holder_json TEXT NOT NULL,
  expires_at INTEGER NOT NULL
) STRICT;

-- What runs of a submit file have put in the user's folders, so that it is not taken for an input.
CREATE TABLE results (
  file TEXT NOT NULL,
  path TEXT NOT NULL,
  -- Size and time as delivered. A file that differs has been edited, and is the user's again.
  stamp TEXT NOT NULL,
  -- Which file on the access point it came from, and in which state, so that a fetch that starts again skips it.
  origin TEXT NOT NULL,
  version TEXT NOT NULL,
  -- Where the user's own file of that name was set aside.
  original TEXT,
  PRIMARY KEY (file, path, stamp)
) STRICT, WITHOUT ROWID;

CREATE TABLE kept_inputs (
  account TEXT NOT NULL,
  source TEXT NOT NULL,
  runnable INTEGER NOT NULL,
  version TEXT NOT NULL,
  name TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  stored TEXT NOT NULL,
  stored_at INTEGER,
  used_at INTEGER NOT NULL,
  PRIMARY KEY (account, source, runnable)
) STRICT;
CREATE INDEX kept_inputs_alike ON kept_inputs (account, name, bytes, used_at);
CREATE INDEX kept_inputs_stored ON kept_inputs (account, stored);

-- Joins every run of a job to each of its later runs.
CREATE TABLE reruns (
  submission INTEGER NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
  proc INTEGER NOT NULL,
  rerun INTEGER NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
  rerun_proc INTEGER NOT NULL,
  -- For an earlier run that was held: 'due' until the scheduler has been told to remove it, then 'done'.
  removal TEXT,
  PRIMARY KEY (submission, proc, rerun)
) STRICT, WITHOUT ROWID;
CREATE INDEX reruns_by_rerun ON reruns (rerun, rerun_proc);

-- Results that stay on the access point until the user wants them.
CREATE TABLE left_results (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  submission INTEGER NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
  proc INTEGER NOT NULL,
  name TEXT NOT NULL,
  reason TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  result_json TEXT NOT NULL
) STRICT;
CREATE INDEX left_results_by_job ON left_results (submission, proc, name);
`;
