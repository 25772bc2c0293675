import type { Database } from 'better-sqlite3';
import type { LeftReason, LeftResult, LeftTally } from '../../../core/api/results.ts';
import type { FetchRules } from '../../../core/plan/fetch-rules.ts';
import type { Result } from '../lifecycle/results/courier.ts';

export interface Left {
  name: string;
  reason: LeftReason;
  result: Result;
}

/** What one submission has left on the access point. */
export class LeftStore {
  readonly #database: Database;
  readonly #submission: number;

  constructor(database: Database, submission: number) {
    this.#database = database;
    this.#submission = submission;
  }

  rules(): FetchRules {
    const query = "SELECT plan_json -> 'fetching' FROM plans WHERE submission = ?";
    const json = this.#database.prepare<[number], string | null>(query).pluck().get(this.#submission);
    return json ? JSON.parse(json) : { patterns: [] };
  }

  /** A job that has run again replaces what it left before. */
  setForJob(proc: number, left: readonly Left[]): void {
    this.#database.prepare('DELETE FROM left_results WHERE submission = ? AND proc = ?').run(this.#submission, proc);
    for (const { name, reason, result } of left) {
      this.#database
        .prepare('INSERT INTO left_results VALUES (NULL, ?, ?, ?, ?, ?, ?)')
        .run(this.#submission, proc, name, reason, result.bytes, JSON.stringify(result));
    }
  }

  tally(): LeftTally {
    return this.#database
      .prepare<[number], LeftTally>(
        `SELECT count(*) FILTER (WHERE reason != 'link') AS files, total(bytes) AS bytes,
           count(*) FILTER (WHERE reason = 'link') AS links
         FROM left_results WHERE submission = ?`,
      )
      .get(this.#submission)!;
  }

  page(offset: number, limit: number): LeftResult[] {
    return this.#database
      .prepare<number[], LeftResult>(
        `SELECT id, plan_json ->> 'label' AS job, name, bytes, reason FROM left_results JOIN jobs USING (submission, proc)
         WHERE submission = ? ORDER BY proc, name LIMIT ? OFFSET ?`,
      )
      .all(this.#submission, limit, offset);
  }

  /** The files among `ids`, or all files. */
  files(ids?: readonly number[]): { id: number; proc: number; name: string; result: Result }[] {
    const chosen = ids && new Set(ids);
    return this.#database
      .prepare<[number], { id: number; proc: number; name: string; json: string }>(
        "SELECT id, proc, name, result_json AS json FROM left_results WHERE submission = ? AND reason != 'link'",
      )
      .all(this.#submission)
      .filter(({ id }) => chosen?.has(id) ?? true)
      .map(({ json, ...row }) => ({ ...row, result: JSON.parse(json) }));
  }

  forget(id: number): void {
    this.#database.prepare('DELETE FROM left_results WHERE id = ?').run(id);
  }
}
