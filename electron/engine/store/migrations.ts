import { keptInputTables } from './kept-inputs.ts';
import { loginTable } from './login-store.ts';
import { rerunTables } from './rerun-store.ts';
import { leftResultTables } from './left-results.ts';
import { submissionTables } from './submission-tables.ts';

const settingsTables = `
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
`;

const firstRelease = [
  settingsTables,
  loginTable,
  submissionTables,
  keptInputTables,
  rerunTables,
  leftResultTables,
  // One line for each store.
];

/** Migration N is entry N - 1. Once released, an entry never changes: add another. */
export const migrations: readonly string[] = [firstRelease.join('')];
