import type { Database } from 'better-sqlite3';

const FILE_COLUMNS = `
  submission INTEGER NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
  -- Its path in the submission's folder on the access point.
  origin TEXT NOT NULL,
  proc INTEGER,
  version TEXT NOT NULL,
  -- Size and time as delivered. A file that differs has been edited, and is the user's.
  stamp TEXT NOT NULL,
  home TEXT NOT NULL,
  path TEXT,
  fate TEXT NOT NULL,
  original TEXT,
  moved_by INTEGER`;

const TABLES = `
-- Every file that a run has returned, and where it is now. Keys are in lower case where the system ignores case.
CREATE TABLE files (${FILE_COLUMNS},
  home_key TEXT NOT NULL,
  path_key TEXT,
  PRIMARY KEY (submission, origin)
) STRICT;
CREATE UNIQUE INDEX files_by_path ON files (path_key);
CREATE INDEX files_by_job ON files (submission, proc);
CREATE INDEX files_by_home ON files (home_key, submission, fate);
CREATE INDEX files_by_mover ON files (moved_by) WHERE moved_by IS NOT NULL;

-- What files will say once a file has been moved from its source.
CREATE TABLE moves (${FILE_COLUMNS},
  source TEXT NOT NULL
) STRICT;

-- The submissions that the pool has taken, and whether their cases' earlier results have moved aside yet.
CREATE TABLE clearings (
  submission INTEGER PRIMARY KEY REFERENCES submissions (id) ON DELETE CASCADE,
  is_done INTEGER NOT NULL
) STRICT;
INSERT INTO clearings SELECT id, 1 FROM submissions WHERE state IN ('submitted', 'finished');
`;

interface OldResult {
  path: string;
  stamp: string;
  origin: string;
  version: string;
  original: string | null;
}

const keyOf = (path: string): string => (process.platform === 'linux' ? path : path.toLowerCase());

const deliveredAt = ({ stamp }: OldResult): number => Number(stamp.split(' ')[1] ?? 0);

/** Gives the run that a path on the access point belongs to. A job's places are out/N, streams/NAME and logs/NAME. */
function runFinder(
  database: Database,
): (path: string) => { submission: number; origin: string; proc: number | null } | undefined {
  const roots = new Map(database.prepare<[], [string, number]>('SELECT root, id FROM submissions').raw().all());
  const places = `SELECT submission || ' ' || (place.value ->> 'there'), proc
    FROM jobs, json_each(iif(json_valid(plan_json), plan_json, '{}'), '$.places') AS place
    WHERE NOT coalesce(place.value ->> 'isShared', 0)`;
  const procs = new Map(database.prepare<[], [string, number]>(places).raw().all());
  return (path) => {
    for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
      const submission = roots.get(path.slice(0, end));
      if (submission === undefined) continue;
      const origin = path.slice(end + 1);
      return { submission, origin, proc: procs.get(`${submission} ${origin.split('/', 2).join('/')}`) ?? null };
    }
    return undefined;
  };
}

/** Files belong to runs, where they belonged to submit files. */
export function migrate(database: Database): void {
  database.exec(TABLES);
  const runOf = runFinder(database);
  const insert = database.prepare(
    `REPLACE INTO files VALUES
     (@submission, @origin, @proc, @version, @stamp, @home, @path, @fate, @original, NULL, @home, @pathKey)`,
  );
  const results = database.prepare<[], OldResult>('SELECT path, stamp, origin, version, original FROM results').all();
  for (const [home, unordered] of Map.groupBy(results, ({ path }) => path)) {
    const turns = unordered.toSorted((a, b) => deliveredAt(a) - deliveredAt(b));
    for (const [turn, result] of turns.entries()) {
      const run = runOf(result.origin);
      if (!run) continue;
      // A later result of another submit file took this one for the user's original, and so says where it went.
      const next = turns[turn + 1];
      const path = !next ? home : next.original === result.original ? null : next.original;
      const place = { home, path, pathKey: path && keyOf(path), fate: next ? 'newer' : 'home' };
      insert.run({ ...result, ...run, ...place, origin: run.origin || home });
    }
  }
  database.exec('DROP TABLE results');
}
