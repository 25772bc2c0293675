import type { Database } from 'better-sqlite3';
import * as v from 'valibot';
import type { LeftReason, LeftResult, LeftTally } from '../../../core/study/result-files.ts';
import { readStored } from './stored.ts';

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
export class LeftStore {
  readonly #database: Database;
  readonly #submission: number;

  constructor(database: Database, submission: number) {
    this.#database = database;
    this.#submission = submission;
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

  /** The jobs that have files waiting. */
  jobs(): number[] {
    const query = "SELECT DISTINCT proc FROM left_results WHERE submission = ? AND reason != 'link'";
    return this.#database.prepare<[number], number>(query).pluck().all(this.#submission);
  }

  /** The files among `ids`, or all files. */
  files(ids?: readonly number[]): { id: number; result: Result & { proc: number } }[] {
    const chosen = ids && new Set(ids);
    return this.#database
      .prepare<[number], { id: number; proc: number; json: string }>(
        "SELECT id, proc, result_json AS json FROM left_results WHERE submission = ? AND reason != 'link'",
      )
      .all(this.#submission)
      .filter(({ id }) => chosen?.has(id) ?? true)
      .map(({ id, proc, json }) => ({
        id,
        result: { ...readStored(resultSchema, json, `submission ${this.#submission}`), proc },
      }));
  }

  forget(id: number): void {
    this.#database.prepare('DELETE FROM left_results WHERE id = ?').run(id);
  }
}
