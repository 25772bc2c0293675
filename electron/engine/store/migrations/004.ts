import { posix, win32 } from 'node:path';
import type { Database } from 'better-sqlite3';

const TABLES = `
-- One row for each job: the case that it is a run of.
CREATE TABLE runs (
  submission INTEGER NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
  proc INTEGER NOT NULL,
  -- The same for every run of one case of one submit file, though its row be mended.
  case_id INTEGER NOT NULL,
  -- What the case was known by in this run; see core/study/plan/cases.ts.
  case_key TEXT NOT NULL,
  -- For a run that was resubmitted, and for its reruns: the submission of the first. The latest stands for them all.
  series INTEGER,
  PRIMARY KEY (submission, proc)
) STRICT, WITHOUT ROWID;
CREATE INDEX runs_by_case ON runs (case_id, submission, series);
CREATE INDEX runs_in_series ON runs (submission, proc, case_id, series) WHERE series IS NOT NULL;`;

interface OldJob {
  proc: number;
  index: number;
  label: string;
  folder: string;
}

const JOBS = `
  SELECT proc, coalesce(plan ->> 'index', proc) AS "index", coalesce(plan ->> 'label', '') AS label,
    coalesce(plan ->> 'folder', '') AS folder
  FROM (SELECT proc, iif(json_valid(plan_json), plan_json, '{}') AS plan FROM jobs WHERE submission = ?) ORDER BY proc`;

const asOnDisk = (path: string): string => (process.platform === 'linux' ? path : path.toLowerCase());

/** A label was the job's row, or else its initialdir, or else "Job 7". */
function keysOf(jobs: OldJob[], file: string, text: string): string[] {
  const paths = file.startsWith('/') ? posix : win32;
  const hasRows = /^\s*queue\b.*\b(?:in|from|matching)\b/im.test(text);
  const isNumbered = /^\s*initial_?dir\s*=.*\$\w*\((?:process|procid|row|itemindex)\b/im.test(text);
  const sharing = Map.groupBy(jobs, ({ folder }) => asOnDisk(folder));
  const repeats = new Map<string, number>();
  return jobs.map(({ index, label, folder }) => {
    const row = hasRows && !/^Job \d+$/.test(label) ? label : '';
    const path = folder && asOnDisk(paths.relative(paths.dirname(file), folder).replaceAll('\\', '/'));
    const isNamed = (value: string): boolean => path.includes(asOnDisk(paths.basename(value)));
    const isOwn =
      path && sharing.get(asOnDisk(folder))!.length === 1 && (!row || (!isNumbered && row.split(', ').some(isNamed)));
    const name = isOwn ? `folder ${path}` : row ? `row ${row}` : `job ${index}`;
    const repeat = repeats.get(name) ?? 0;
    repeats.set(name, repeat + 1);
    return repeat ? `${name}\n${repeat}` : name;
  });
}

/** Gives every job its case, and turns the links between each run and each of its reruns into series. */
export function migrate(database: Database): void {
  database.exec(TABLES);
  const submissions = database.prepare<[], { id: number; file: string }>(
    'SELECT id, file FROM submissions ORDER BY id',
  );
  const textOf = database.prepare<[number], string>('SELECT text FROM plans WHERE submission = ?').pluck();
  const jobsOf = database.prepare<[number], OldJob>(JOBS);
  const isRerun = database.prepare('SELECT 1 FROM reruns WHERE submission = ? AND proc = ?');
  const firstRun = database.prepare<[number, number], { id: number; key: string; series: number; label: string }>(
    `SELECT case_id AS id, case_key AS key, series, iif(json_valid(plan_json), plan_json ->> 'label', '') AS label
     FROM reruns JOIN runs USING (submission, proc) JOIN jobs USING (submission, proc)
     WHERE rerun = ? AND rerun_proc = ? ORDER BY submission LIMIT 1`,
  );
  const insert = database.prepare('INSERT INTO runs VALUES (?, ?, ?, ?, ?)');
  const ids = new Map<string, number>();
  let lastId = 0;
  for (const { id, file } of submissions.all()) {
    const jobs = jobsOf.all(id);
    const keys = keysOf(jobs, file, textOf.get(id) ?? '');
    const firsts = jobs.map(({ proc }) => firstRun.get(id, proc));
    const taken = new Set(firsts.map((first) => first?.id));
    for (const [place, { proc, label }] of jobs.entries()) {
      const first = firsts[place];
      // A rerun of a few jobs does not show which of them share a folder or a row with the others.
      const key = first?.label === label ? first.key : keys[place]!;
      const name = `${asOnDisk(file)}\n${key}`;
      const known = ids.get(name);
      const caseId = first?.id ?? (known === undefined || taken.has(known) ? ++lastId : known);
      ids.set(name, caseId);
      taken.add(caseId);
      insert.run(id, proc, caseId, key, first?.series ?? (isRerun.get(id, proc) ? id : null));
    }
  }
  database.exec('DROP TABLE reruns');
}
