import { clustersSchema, jobIdOf } from '../../../core/study/clusters.ts';
import type { Run } from '../../../core/study/standing.ts';
import { progressSchema, type JobState, type Rerun, type Reruns } from '../../../core/study/submission.ts';
import { readStored, Store } from './store.ts';

/** Pairs each run, `own`, with each of its reruns, `later`. */
const RERUNS = `runs AS own INDEXED BY runs_in_series
  CROSS JOIN runs AS later ON later.case_id = own.case_id AND later.series = own.series AND later.submission > own.submission
  CROSS JOIN submissions ON submissions.id = later.submission`;

/** The newest rerun of each job in a range. One that was not sent doesn't count. */
const LATEST = `
  SELECT own.proc AS ownProc, max(later.submission) AS submission, later.proc, jobs.state, jobs.unfetched,
    jobs.progress_json AS progress, jobs.plan_json AS plan, clusters_json AS clusters
  FROM ${RERUNS} CROSS JOIN jobs ON jobs.submission = later.submission AND jobs.proc = later.proc
  WHERE own.submission = @submission AND own.proc BETWEEN @from AND @to AND submissions.state != 'not-sent'
  GROUP BY own.proc`;

const EVERY_JOB = { from: 0, to: Number.MAX_SAFE_INTEGER };

/** The jobs of a submission whose reruns the pool has taken. */
const REPLACED = `SELECT own.proc FROM ${RERUNS}
  WHERE own.submission = @submission AND submissions.state IN ('submitted', 'finished')`;

/** In a query of `jobs`, the state of a job's latest run. */
export const LATEST_STATE = `coalesce(
  (SELECT rerun.state FROM ${RERUNS} CROSS JOIN jobs AS rerun ON rerun.submission = later.submission AND rerun.proc = later.proc
   WHERE own.submission = jobs.submission AND own.proc = jobs.proc AND submissions.state != 'not-sent'
   ORDER BY later.submission DESC LIMIT 1),
  jobs.state)`;

export const SAME_FILE = `file = ? ${process.platform === 'linux' ? '' : 'COLLATE NOCASE'}`;

/** A job of a submission, as its latest run stands, which may be its own. */
export interface Standing {
  proc: number;
  label: string;
  state: JobState;
  /** `index` is that run's place in the text and rows that it was made from. */
  latest: Run & { index: number };
}

export interface NewRun {
  key: string;
  /** An earlier run that is known to be of the same case, whatever its key. */
  follows?: Run;
  /** Its key is one that another of today's cases last ran under, so it says nothing. */
  isNew?: boolean;
  /** This one stands for that run from now on. */
  replaces?: boolean;
}

/** Which case each job is a run of, and which runs were resubmitted as which. */
export class RerunStore extends Store {
  /** By the key that each case of a submit file had in its latest run. */
  casesOf(file: string): Map<string, { id: number; submission: number; state: JobState }> {
    const cases = this.rows<{ key: string; id: number; submission: number; state: JobState }>(
      `SELECT case_key AS key, case_id AS id, max(submission) AS submission, jobs.state
         FROM submissions CROSS JOIN runs ON submission = submissions.id CROSS JOIN jobs USING (submission, proc)
         WHERE ${SAME_FILE} AND submissions.state != 'not-sent' GROUP BY case_id ORDER BY 3`,
      file,
    );
    return new Map(cases.map((each) => [each.key, each]));
  }

  /** `runs` are the submission's jobs, in order. */
  add(submission: number, file: string, runs: readonly NewRun[]): void {
    const find =
      'SELECT case_id AS id, coalesce(series, submission) AS series FROM runs WHERE submission = @submission AND proc = @proc';
    const open = 'UPDATE runs SET series = @series WHERE submission = @submission AND proc = @proc';
    const known = this.casesOf(file);
    const followed = runs.map(({ follows }) => follows && this.row<{ id: number; series: number }>(find, follows));
    const taken = new Set(followed.map((earlier) => earlier?.id));
    let lastId = this.value<number>('SELECT max(case_id) FROM runs') ?? 0;
    for (const [proc, { key, follows, isNew, replaces }] of runs.entries()) {
      const byKey = isNew ? undefined : known.get(key)?.id;
      const id = followed[proc]?.id ?? (byKey === undefined || taken.has(byKey) ? ++lastId : byKey);
      const series = (replaces && followed[proc]?.series) || null;
      if (series) this.run(open, { ...follows, series });
      this.run('INSERT INTO runs VALUES (?, ?, ?, ?, ?)', submission, proc, id, key, series);
    }
  }

  standings(submission: number): Standing[] {
    const rows = this.rows<Omit<Standing, 'latest'> & { submission: number; latestProc: number; index: number }>(
      `SELECT jobs.proc, coalesce(plan, plan_json) ->> 'label' AS label, coalesce(latest.state, jobs.state) AS state,
           coalesce(latest.submission, jobs.submission) AS submission, coalesce(latest.proc, jobs.proc) AS latestProc,
           coalesce(plan, plan_json) ->> 'index' AS "index"
         FROM jobs LEFT JOIN (${LATEST}) AS latest ON ownProc = jobs.proc
         WHERE jobs.submission = @submission ORDER BY jobs.proc`,
      { submission, ...EVERY_JOB },
    );
    return rows.map(({ proc, label, state, ...run }) => ({
      proc,
      label,
      state,
      latest: { submission: run.submission, proc: run.latestProc, index: run.index },
    }));
  }

  /** By `proc`, for those of the range that were run again. */
  latest(submission: number, from = EVERY_JOB.from, to = EVERY_JOB.to): Map<number, Rerun> {
    const rows = this.rows<Run & { ownProc: number; label: string; progress: string; clusters: string }>(
      `SELECT ownProc, submission, proc, clusters, progress, plan ->> 'label' AS label FROM (${LATEST})`,
      { submission, from, to },
    );
    return new Map(
      rows.map(({ ownProc, progress, clusters, ...run }) => {
        const owner = `submission ${run.submission}`;
        const id = jobIdOf(readStored(clustersSchema, clusters, owner), run.proc);
        return [ownProc, { ...readStored(progressSchema, progress, owner), ...run, id }];
      }),
    );
  }

  /** `own` are the submission's counts before any rerun. */
  summary(submission: number, own: Record<JobState, number>): Reruns | undefined {
    const query = 'SELECT 1 FROM runs INDEXED BY runs_in_series WHERE submission = ? AND series IS NOT NULL';
    if (!this.row(query, submission)) return undefined;
    const moves = this.rows<{ was: JobState; is: JobState; jobs: number; unfetched: number }>(
      `SELECT jobs.state AS was, latest.state AS "is", count(*) AS jobs, sum(latest.unfetched) AS unfetched
         FROM (${LATEST}) AS latest CROSS JOIN jobs ON jobs.submission = @submission AND jobs.proc = ownProc
         GROUP BY 1, 2`,
      { submission, ...EVERY_JOB },
    );
    const submissions = this.laterThan(submission);
    const summary = { jobs: 0, unfetched: 0, submissions, newest: submissions.at(-1)!, counts: { ...own } };
    for (const { was, is, jobs, unfetched } of moves) {
      summary.counts[was] -= jobs;
      summary.counts[is] += jobs;
      summary.jobs += jobs;
      summary.unfetched += unfetched;
    }
    return summary.jobs ? summary : undefined;
  }

  /** The submissions that `rerun` has jobs of. */
  earlierThan(rerun: number): number[] {
    return this.#numbers(
      `SELECT DISTINCT own.submission FROM runs AS later INDEXED BY runs_in_series
      CROSS JOIN runs AS own ON later.case_id = own.case_id AND later.series = own.series AND later.submission > own.submission
      WHERE later.submission = @submission`,
      rerun,
    );
  }

  /** The submissions that have the latest runs of this one's jobs, oldest first. */
  laterThan(submission: number): number[] {
    return this.#numbers(`SELECT DISTINCT submission FROM (${LATEST}) ORDER BY submission`, submission);
  }

  /** The submission itself, and then those. */
  withLater(submission: number): number[] {
    return [submission, ...this.laterThan(submission)];
  }

  /** The jobs that are still in the queue, though the pool has their reruns. */
  removalsDue(submission: number): number[] {
    const query = `SELECT proc FROM jobs
      WHERE submission = @submission AND state IN ('idle', 'running', 'held') AND proc IN (${REPLACED})`;
    return this.#numbers(query, submission);
  }

  #numbers(query: string, submission: number): number[] {
    return this.column(query, { submission, ...EVERY_JOB });
  }
}
