import { hasStopped, notStarted, type JobProgress } from '../../../core/study/log/progress.ts';
import { landed } from '../../../core/study/plan/late-values.ts';
import { storedJob, type JobInput, type Plan, type PlannedJob } from '../../../core/study/plan/plan.ts';
import { queuePlaceOf } from '../../../core/study/clusters.ts';
import type { Run } from '../../../core/study/standing.ts';
import { progressSchema, type JobState, type Submission } from '../../../core/study/submission.ts';
import { LATEST_STATE } from './rerun-store.ts';
import { readStored, Store } from './store.ts';
import { SubmissionStore } from './submission-store.ts';

export interface JobRecord {
  proc: number;
  plan: PlannedJob;
  progress: JobProgress;
  successExitCode: number;
}

function successExitCode({ commands }: Plan, { values }: Plan['jobs'][number]): number {
  return Math.trunc(Number(values.success_exit_code ?? commands.success_exit_code)) || 0;
}

const readProgress = (json: string, proc: number): JobProgress => readStored(progressSchema, json, `job ${proc}`);

export class JobStore extends Store {
  add(submission: number, plan: Plan): void {
    const insert = "INSERT INTO jobs VALUES (?, ?, 'idle', 0, ?, ?, ?)";
    const progress = JSON.stringify(notStarted);
    for (const [proc, job] of plan.jobs.entries()) {
      this.run(insert, submission, proc, successExitCode(plan, job), progress, JSON.stringify(job));
    }
  }

  page(submission: number, offset: number, limit: number, state?: JobState): JobRecord[] {
    if (!state) return this.#select('submission = ? AND proc >= ? ORDER BY proc LIMIT ?', submission, offset, limit);
    const clauses = `submission = ? AND ${LATEST_STATE} = ? ORDER BY proc LIMIT ? OFFSET ?`;
    return this.#select(clauses, submission, state, limit, offset);
  }

  at(submission: number, proc: number): JobRecord | undefined {
    return this.page(submission, proc, 1)[0];
  }

  active(submission: number): JobRecord[] {
    return this.#select("submission = ? AND state IN ('idle', 'running', 'held')", submission);
  }

  unfetched(submission: number): JobRecord[] {
    return this.#select('submission = ? AND unfetched ORDER BY proc', submission);
  }

  stateOf({ submission, proc }: Run): JobState | undefined {
    return this.value('SELECT state FROM jobs WHERE submission = ? AND proc = ?', submission, proc);
  }

  /** By `proc`. */
  labels(submission: number): Pick<PlannedJob, 'index' | 'label'>[] {
    const query = `SELECT coalesce(plan ->> 'index', -1) AS "index", coalesce(plan ->> 'label', '') AS label
      FROM (SELECT proc, iif(json_valid(plan_json), plan_json, '{}') AS plan FROM jobs WHERE submission = ?) ORDER BY proc`;
    return this.rows(query, submission);
  }

  /** A command's value in each job of a range that has one of its own. */
  valuesOf(command: string, submission: number, firstProc: number, lastProc: number): Map<number, string> {
    const query = `SELECT proc, plan_json -> 'values' ->> ? AS value FROM jobs
                   WHERE submission = ? AND proc BETWEEN ? AND ? AND value IS NOT NULL`;
    const rows = this.rows<{ proc: number; value: string }>(query, command, submission, firstProc, lastProc);
    return new Map(rows.map(({ proc, value }) => [proc, value]));
  }

  tally(submission: number): Pick<Submission, 'jobs' | 'counts' | 'unfetched'> {
    const groups = this.rows<{ state: JobState; jobs: number; unfetched: number }>(
      'SELECT state, count(*) AS jobs, sum(unfetched) AS unfetched FROM jobs WHERE submission = ? GROUP BY state',
      submission,
    );
    const counts = { idle: 0, running: 0, held: 0, succeeded: 0, failed: 0, removed: 0 };
    const tally = { jobs: 0, counts, unfetched: 0 };
    for (const { state, jobs, unfetched } of groups) {
      counts[state] = jobs;
      tally.jobs += jobs;
      tally.unfetched += unfetched;
    }
    return tally;
  }

  /** Moves each job on by its own part of the news. One that has stopped becomes due for fetching. */
  advance<News>(
    submission: number,
    newsByProc: Map<number, News>,
    apply: (progress: JobProgress, news: News, successExitCode: number) => JobProgress,
  ): void {
    const read =
      'SELECT progress_json AS progress, success_exit_code AS success FROM jobs WHERE submission = ? AND proc = ?';
    const write = 'UPDATE jobs SET state = ?, unfetched = ?, progress_json = ? WHERE submission = ? AND proc = ?';
    for (const [proc, news] of newsByProc) {
      const row = this.row<{ progress: string; success: number }>(read, submission, proc);
      if (!row) continue;
      const progress = apply(readProgress(row.progress, proc), news, row.success);
      this.run(write, progress.state, Number(hasStopped(progress.state)), JSON.stringify(progress), submission, proc);
    }
  }

  /** Jobs that the scheduler had yet to make get no event of their own when their cluster is removed. */
  removeUnmade(submission: number): void {
    this.run(
      `UPDATE jobs SET state = 'removed', progress_json = json_set(progress_json, '$.state', 'removed')
         WHERE submission = ? AND state = 'idle'`,
      submission,
    );
  }

  /** Jobs that have not ended, or whose results are not home, count as failed from `time` on. */
  forget(submission: number, time: number): void {
    this.run(
      `UPDATE jobs SET state = 'failed', progress_json = json_set(progress_json, '$.state', 'failed',
           '$.endedAt', coalesce(progress_json ->> 'endedAt', max(@time, progress_json ->> 'startedAt')),
           '$.failedBecause', iif(state = 'succeeded', 'Forgotten before its results came home', 'Forgotten before it ended'))
         WHERE submission = @submission AND json_valid(progress_json)
           AND (state IN ('idle', 'running', 'held') OR state = 'succeeded' AND unfetched)`,
      { submission, time },
    );
    this.run('UPDATE jobs SET unfetched = 0 WHERE submission = ?', submission);
  }

  setInputs(submission: number, proc: number, inputs: JobInput[]): void {
    this.run(
      "UPDATE jobs SET plan_json = json_set(plan_json, '$.inputs', json(?)) WHERE submission = ? AND proc = ?",
      JSON.stringify(inputs),
      submission,
      proc,
    );
  }

  markFetched(submission: number, proc: number): void {
    this.run('UPDATE jobs SET unfetched = 0 WHERE submission = ? AND proc = ?', submission, proc);
  }

  /** The first of `values` is the submission. */
  #select(clauses: string, ...values: (number | string)[]): JobRecord[] {
    const { id, root, clusters } = new SubmissionStore(this.database).find(Number(values[0]))!;
    const rows = this.rows<{ proc: number; plan: string; progress: string; successExitCode: number }>(
      `SELECT proc, plan_json AS plan, progress_json AS progress, success_exit_code AS successExitCode
         FROM jobs WHERE ${clauses}`,
      ...values,
    );
    return rows.map((row) => {
      const plan = readStored(storedJob, row.plan, `job ${row.proc} of submission ${id}`);
      const cluster = queuePlaceOf(clusters, row.proc)?.cluster ?? 0;
      return { ...row, plan: landed(plan, { cluster, root }), progress: readProgress(row.progress, row.proc) };
    });
  }
}
