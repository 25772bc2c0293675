import type { Database } from 'better-sqlite3';
import type { Rerun, Reruns } from '../../../core/api/reruns.ts';
import type { JobState } from '../../../core/api/submissions.ts';

/** The newest rerun of each job in a range. One that was not sent doesn't count. */
const LATEST = `
  SELECT reruns.proc, max(rerun) AS submission, jobs.state, jobs.unfetched, jobs.progress_json AS progress,
    cluster || '.' || rerun_proc AS id
  FROM reruns
  JOIN submissions ON submissions.id = rerun AND submissions.state != 'not-sent'
  JOIN jobs ON jobs.submission = rerun AND jobs.proc = rerun_proc
  WHERE reruns.submission = @submission AND reruns.proc BETWEEN @from AND @to
  GROUP BY reruns.proc`;

const EVERY_JOB = { from: 0, to: Number.MAX_SAFE_INTEGER };

const IS_IN_POOL = "(SELECT state FROM submissions WHERE id = rerun) IN ('submitted', 'finished')";

/** In a query of `jobs`, the state of a job's latest run. */
export const LATEST_STATE = `coalesce(
  (SELECT later.state FROM reruns
   JOIN submissions ON submissions.id = rerun AND submissions.state != 'not-sent'
   JOIN jobs AS later ON later.submission = rerun AND later.proc = rerun_proc
   WHERE reruns.submission = jobs.submission AND reruns.proc = jobs.proc ORDER BY rerun DESC LIMIT 1),
  jobs.state)`;

/** A job as its latest run stands, which may be its own. */
export interface Standing {
  proc: number;
  index: number;
  label: string;
  state: JobState;
  /** The submission of that run. */
  latest: number;
}

export class RerunStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** `places` gives, for jobs of `submission`, their places in `rerun`. */
  link(submission: number, places: ReadonlyMap<number, number>, rerun: number): void {
    const insert = this.#database.prepare(
      `INSERT INTO reruns
       SELECT submission, proc, @rerun, @place, iif(state = 'held', 'due', NULL)
       FROM (
         SELECT @submission AS submission, @proc AS proc
         UNION SELECT submission, proc FROM reruns WHERE rerun = @submission AND rerun_proc = @proc
         UNION SELECT rerun, rerun_proc FROM reruns WHERE submission = @submission AND proc = @proc
       ) CROSS JOIN jobs USING (submission, proc)`,
    );
    for (const [proc, place] of places) insert.run({ submission, proc, rerun, place });
  }

  standings(submission: number): Standing[] {
    return this.#database
      .prepare<[object], Standing>(
        `SELECT proc, plan_json ->> 'index' AS "index", plan_json ->> 'label' AS label,
           coalesce(latest.state, jobs.state) AS state, coalesce(latest.submission, jobs.submission) AS latest
         FROM jobs LEFT JOIN (${LATEST}) AS latest USING (proc)
         WHERE jobs.submission = @submission ORDER BY proc`,
      )
      .all({ submission, ...EVERY_JOB });
  }

  /** By `proc`, for those of the range that were run again. */
  latest(submission: number, from: number, to: number): Map<number, Rerun> {
    const rows = this.#database
      .prepare<[object], Pick<Rerun, 'submission' | 'id'> & { proc: number; progress: string }>(LATEST)
      .all({ submission, from, to });
    return new Map(
      rows.map(({ proc, submission: rerun, id, progress }) => [
        proc,
        { ...JSON.parse(progress), submission: rerun, id },
      ]),
    );
  }

  latestRun(submission: number, proc: number): { submission: number; proc: number } {
    const query = `SELECT rerun AS submission, rerun_proc AS proc FROM reruns
      WHERE submission = ? AND proc = ? AND ${IS_IN_POOL} ORDER BY rerun DESC`;
    const own = { submission, proc };
    return this.#database.prepare<[number, number], typeof own>(query).get(submission, proc) ?? own;
  }

  /** `own` are the submission's counts before any rerun. */
  summary(submission: number, own: Record<JobState, number>): Reruns | undefined {
    if (!this.#database.prepare('SELECT 1 FROM reruns WHERE submission = ?').get(submission)) return undefined;
    const moves = this.#database
      .prepare<[object], { was: JobState; is: JobState; jobs: number; unfetched: number; newest: number }>(
        `SELECT jobs.state AS was, latest.state AS "is", count(*) AS jobs, sum(latest.unfetched) AS unfetched,
           max(latest.submission) AS newest
         FROM (${LATEST}) AS latest CROSS JOIN jobs ON jobs.submission = @submission AND jobs.proc = latest.proc
         GROUP BY 1, 2`,
      )
      .all({ submission, ...EVERY_JOB });
    const summary = { jobs: 0, unfetched: 0, newest: 0, counts: { ...own } };
    for (const { was, is, jobs, unfetched, newest } of moves) {
      summary.counts[was] -= jobs;
      summary.counts[is] += jobs;
      summary.jobs += jobs;
      summary.unfetched += unfetched;
      summary.newest = Math.max(summary.newest, newest);
    }
    return summary.jobs ? summary : undefined;
  }

  /** The submissions that `rerun` has jobs of. */
  earlierThan(rerun: number): number[] {
    const query = 'SELECT DISTINCT submission FROM reruns WHERE rerun = ?';
    return this.#database.prepare<[number], number>(query).pluck().all(rerun);
  }

  laterThan(submission: number): number[] {
    const query = 'SELECT DISTINCT rerun FROM reruns WHERE submission = ?';
    return this.#database.prepare<[number], number>(query).pluck().all(submission);
  }

  /** The held jobs whose reruns the pool has taken, and that have yet to be removed. */
  removalsDue(submission: number): number[] {
    const query = `SELECT DISTINCT proc FROM reruns WHERE submission = ? AND removal = 'due' AND ${IS_IN_POOL}`;
    return this.#database.prepare<[number], number>(query).pluck().all(submission);
  }

  markRemoved(submission: number, procs: readonly number[]): void {
    const update = this.#database.prepare(
      `UPDATE reruns SET removal = 'done' WHERE submission = ? AND proc = ? AND removal = 'due' AND ${IS_IN_POOL}`,
    );
    for (const proc of procs) update.run(submission, proc);
  }

  /** What a failed job left behind must not arrive on top of its rerun's results. */
  forgoStaleResults(submission: number): void {
    this.#database
      .prepare(
        `UPDATE jobs SET unfetched = 0 WHERE submission = @submission AND unfetched AND state != 'succeeded'
         AND proc IN (SELECT proc FROM reruns WHERE submission = @submission AND ${IS_IN_POOL})`,
      )
      .run({ submission });
  }
}
