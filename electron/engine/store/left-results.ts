import type { Database } from 'better-sqlite3';
import * as v from 'valibot';
import type { LeftReason, LeftResult, LeftTally } from '../../../core/study/result-files.ts';
import { readStored, Store } from './store.ts';

/** A file or folder on the access point, and where it belongs on the user's computer. */
const resultSchema = v.object({
  kind: v.picklist(['file', 'folder']),
  origin: v.string(),
  /** Changes when the file does. */
  version: v.string(),
  modifiedMs: v.number(),
  bytes: v.number(),
  /** Absent where the access point has no modes. */
  mode: v.optional(v.number()),
  to: v.string(),
  /** The part of `to` that the submit file gives, where the job chose the rest. */
  within: v.optional(v.string()),
  /** The copy on the access point of the input that it lands on. */
  sent: v.optional(v.string()),
  /** Several jobs write to it, as to a log. */
  isShared: v.optional(v.boolean()),
});

export type Result = v.InferOutput<typeof resultSchema>;

export interface Left {
  name: string;
  reason: LeftReason;
  result: Result;
}

/** What one submission has left on the access point. */
export class LeftStore extends Store {
  readonly #submission: number;

  constructor(database: Database, submission: number) {
    super(database);
    this.#submission = submission;
  }

  /** A job that has run again replaces what it left before. */
  setForJob(proc: number, left: readonly Left[]): void {
    this.run('DELETE FROM left_results WHERE submission = ? AND proc = ?', this.#submission, proc);
    const insert = 'INSERT INTO left_results VALUES (NULL, ?, ?, ?, ?, ?, ?)';
    for (const { name, reason, result } of left) {
      this.run(insert, this.#submission, proc, name, reason, result.bytes, JSON.stringify(result));
    }
  }

  tally(): LeftTally {
    return this.row(
      `SELECT count(*) FILTER (WHERE reason != 'link') AS files, total(bytes) AS bytes,
           count(*) FILTER (WHERE reason = 'link') AS links
         FROM left_results WHERE submission = ?`,
      this.#submission,
    )!;
  }

  page(offset: number, limit: number): LeftResult[] {
    const query = `SELECT id, plan_json ->> 'label' AS job, name, bytes, reason FROM left_results JOIN jobs USING (submission, proc)
         WHERE submission = ? ORDER BY proc, name LIMIT ? OFFSET ?`;
    return this.rows(query, this.#submission, limit, offset);
  }

  /** The jobs that have files waiting. */
  jobs(): number[] {
    const query = "SELECT DISTINCT proc FROM left_results WHERE submission = ? AND reason != 'link'";
    return this.column(query, this.#submission);
  }

  /** The files among `ids`, or all files. */
  files(ids?: readonly number[]): { id: number; result: Result & { proc: number } }[] {
    const chosen = ids && new Set(ids);
    const query = "SELECT id, proc, result_json AS json FROM left_results WHERE submission = ? AND reason != 'link'";
    return this.rows<{ id: number; proc: number; json: string }>(query, this.#submission)
      .filter(({ id }) => chosen?.has(id) ?? true)
      .map(({ id, proc, json }) => ({
        id,
        result: { ...readStored(resultSchema, json, `submission ${this.#submission}`), proc },
      }));
  }

  forget(id: number): void {
    this.run('DELETE FROM left_results WHERE id = ?', id);
  }
}
