import type { CaseRun } from '../../../core/api/runs.ts';
import type { Label } from '../../../core/api/studies.ts';
import type { Run } from '../../../core/study/standing.ts';
import type { JobState } from '../../../core/study/submission.ts';
import { Store } from '../store/store.ts';

export interface StudyRecord {
  /** The `keyOf` its submit file. */
  key: string;
  latest: number;
  submissions: number;
  name: string;
  note: string;
  archived: 0 | 1;
}

const select = (condition: string): string => `
  SELECT study AS key, latest, submissions, coalesce(name, '') AS name, coalesce(note, '') AS note,
    coalesce(archived, 0) AS archived
  FROM (SELECT study, max(id) AS latest, count(*) AS submissions FROM submissions
        WHERE deleted = 0 AND ${condition} GROUP BY study)
  LEFT JOIN studies USING (study) ORDER BY latest DESC`;

/** A deleted run still hides its case's earlier ones, whose results have made way for it. */
const SENT = "deleted IN (0, 1) AND study = @key AND submissions.state != 'not-sent'";

const LATEST_RUNS = `SELECT max(submission) AS submission, proc, deleted
  FROM submissions CROSS JOIN runs ON submission = id WHERE ${SENT} AND id >= @first GROUP BY case_id`;

const LABELS = `name = coalesce(@name, name), note = coalesce(@note, note), archived = coalesce(@archived, archived)`;

const labelValues = ({ name, note, isArchived }: Label): object => ({
  name: name ?? null,
  note: note ?? null,
  archived: isArchived === undefined ? null : Number(isArchived),
});

/** The submissions by submit file, and what the user has said of them. */
export class StudyStore extends Store {
  /** The last submitted first. */
  all(): StudyRecord[] {
    return this.rows(select('TRUE'));
  }

  find(key: string): StudyRecord | undefined {
    return this.row(select('study = ?'), key);
  }

  /** Newest first. */
  submissionsOf(key: string, withArchived: boolean = true): number[] {
    const query = 'SELECT id FROM submissions WHERE deleted = 0 AND study = ? AND archived <= ? ORDER BY id DESC';
    return this.column(query, key, Number(withArchived));
  }

  keysOf(submissions: readonly number[]): Set<string> {
    const query = 'SELECT DISTINCT study FROM submissions WHERE id IN (SELECT value FROM json_each(?))';
    return new Set(this.column(query, JSON.stringify(submissions)));
  }

  archivedSubmissions(): number {
    return this.value('SELECT count(*) FROM submissions WHERE deleted = 0 AND archived')!;
  }

  /** A case that the whole file no longer made when it was last sent has gone, so older submissions are not read. */
  counts(key: string): Record<JobState, number> {
    const isWhole = "iif(json_valid(choices_json), choices_json -> 'jobs', NULL) IS NULL";
    const lastWhole = (deleted: 0 | 1): number =>
      this.value<number>(
        `SELECT id FROM submissions WHERE deleted = ? AND study = ? AND state != 'not-sent' AND ${isWhole}
         ORDER BY id DESC LIMIT 1`,
        deleted,
        key,
      ) ?? 0;
    const values = { key, first: Math.max(lastWhole(0), lastWhole(1)) };
    const isAlone = !this.value(`SELECT 1 FROM submissions WHERE ${SENT} AND id > @first`, values);
    const latest = isAlone
      ? 'submissions CROSS JOIN jobs ON submission = id AND id = @first'
      : `(${LATEST_RUNS}) CROSS JOIN jobs USING (submission, proc)`;
    const groups = this.rows<{ state: JobState; jobs: number }>(
      `SELECT jobs.state, count(*) AS jobs FROM ${latest} WHERE NOT deleted GROUP BY 1`,
      values,
    );
    const counts = { idle: 0, running: 0, held: 0, succeeded: 0, failed: 0, removed: 0 };
    for (const { state, jobs } of groups) counts[state] = jobs;
    return counts;
  }

  /** How many cases have their latest run in one of these submissions. */
  casesLastRunIn(key: string, submissions: readonly number[]): number {
    return this.value(`SELECT count(*) FROM (${LATEST_RUNS}) WHERE submission IN (SELECT value FROM json_each(@ids))`, {
      key,
      first: submissions.at(-1),
      ids: JSON.stringify(submissions),
    })!;
  }

  /** Newest first. */
  runsOfCase(run: Run): CaseRun[] {
    return this.rows(
      `SELECT submission, proc, created_at AS submittedAt, jobs.state
       FROM runs CROSS JOIN submissions ON id = submission CROSS JOIN jobs USING (submission, proc)
       WHERE case_id = (SELECT case_id FROM runs WHERE submission = @submission AND proc = @proc)
         AND NOT deleted AND submissions.state != 'not-sent' ORDER BY submission DESC`,
      run,
    );
  }

  labelStudy(key: string, label: Label): void {
    this.write(() => {
      this.run('INSERT OR IGNORE INTO studies (study) VALUES (?)', key);
      this.run(`UPDATE studies SET ${LABELS} WHERE study = @key`, { ...labelValues(label), key });
    });
  }

  labelSubmission(id: number, label: Label): void {
    this.run(`UPDATE submissions SET ${LABELS} WHERE id = @id`, { ...labelValues(label), id });
  }

  /** Call it in a transaction. The jobs that they were reruns of stand for themselves again. */
  delete(key: string, submissions: readonly number[]): void {
    for (const id of submissions) {
      this.run("UPDATE submissions SET deleted = 1, name = '', note = '', archived = 0 WHERE id = ?", id);
      this.run('UPDATE runs SET series = NULL WHERE submission = ? AND series NOT NULL', id);
      this.run('DELETE FROM left_results WHERE submission = ?', id);
    }
    if (!this.find(key)) this.run('DELETE FROM studies WHERE study = ?', key);
  }
}
