import type { Database, Statement } from 'better-sqlite3';
import { SELECT_FILES, type Delivered } from './ledger.ts';

/** Whether the run `later`, of the submission `sent`, takes the place of its case's earlier runs. */
const STARTS_AFRESH = "(sent.resubmits IS NOT NULL OR later.case_key LIKE 'folder %')";

/** In a query of `runs`. */
const IS_SUPERSEDED = `EXISTS (
  SELECT 1 FROM runs AS later JOIN clearings USING (submission) JOIN submissions AS sent ON sent.id = later.submission
  WHERE later.case_id = runs.case_id AND later.submission > runs.submission AND ${STARTS_AFRESH})`;

/** How a submission's runs stand to the earlier and later runs of their cases. */
export class Clearings {
  readonly #database: Database;
  readonly #submission: number;
  readonly #standing: Statement<[number, number, number]>;

  constructor(database: Database, submission: number) {
    this.#database = database;
    this.#submission = submission;
    this.#standing = database.prepare(
      `SELECT 1 FROM runs WHERE submission = ? AND proc BETWEEN ? AND ? AND NOT ${IS_SUPERSEDED} LIMIT 1`,
    );
  }

  /** Whether the job's case has been sent again. With null, whether all have. */
  isSuperseded(proc: number | null, submission: number = this.#submission): boolean {
    return !this.#standing.get(submission, proc ?? 0, proc ?? Number.MAX_SAFE_INTEGER);
  }

  /** Whether Perch makes the folder of any of its jobs. Asking spares reading them all. */
  makesFolders(): boolean {
    const query = `SELECT 1 FROM jobs WHERE submission = ? AND instr(plan_json, '"decks":[')`;
    return Boolean(this.#database.prepare(query).get(this.#submission));
  }

  isDone(): boolean {
    return Boolean(
      this.#database.prepare('SELECT 1 FROM clearings WHERE submission = ? AND is_done').get(this.#submission),
    );
  }

  /** From the first call on, the earlier runs count as superseded. */
  setDone(isDone: boolean): void {
    this.#database.prepare('REPLACE INTO clearings VALUES (?, ?)').run(this.#submission, Number(isDone));
  }

  /** The first of this submission's jobs that takes the place of a run which made the file. */
  successorOf({ submission, proc }: Delivered): number {
    const query = `SELECT min(later.proc) FROM runs AS later JOIN runs USING (case_id)
      WHERE later.submission = ? AND runs.submission = ? AND runs.proc = coalesce(?, runs.proc)`;
    return this.#database.prepare(query).pluck().get(this.#submission, submission, proc) as number;
  }

  /** What the runs that this submission supersedes have in their usual places. */
  earlierFiles(): Delivered[] {
    const earlier = `SELECT runs.submission, runs.proc FROM runs AS later
      JOIN submissions AS sent ON sent.id = later.submission
      JOIN runs ON runs.case_id = later.case_id AND runs.submission < later.submission
      WHERE later.submission = ? AND ${STARTS_AFRESH}`;
    const atHome = <Row>(clause: string, value: number): Row[] =>
      this.#database
        .prepare<[number], Row>(`${SELECT_FILES} INDEXED BY files_by_job WHERE fate = 'home' AND ${clause}`)
        .all(value);
    const own = atHome<Delivered>(`(submission, proc) IN (${earlier})`, this.#submission);
    // A log that several jobs share goes when the last of them has been sent again.
    const shared = this.#database
      .prepare<[number], number>(`SELECT DISTINCT submission FROM (${earlier})`)
      .pluck()
      .all(this.#submission)
      .filter((submission) => this.isSuperseded(null, submission))
      .flatMap((submission) => atHome<Delivered>("submission = ? AND proc IS NULL AND stamp != 'folder'", submission));
    return [...own, ...shared];
  }
}
