import type { Database } from 'better-sqlite3';
import type { Connection } from '../../../core/api/connections.ts';
import type { SubmissionState } from '../../../core/api/submissions.ts';
import type { Failure } from '../../../core/errors.ts';
import type { Plan } from '../../../core/plan/plan.ts';

/** What the user decided when submitting, which a rerun need not ask again. */
export interface Choices {
  force: boolean;
  allowCommands: boolean;
  /**
   * What earlier runs put in the user's folders is `sent` like any file, or `left-out` of the folders that are sent,
   * or `undone`: left out of `queue matching` too, and with the originals of the inputs that it changed.
   */
  results: 'sent' | 'left-out' | 'undone';
  /** The places in the file of the only jobs to send. */
  jobs?: number[];
  /** Those jobs are reruns of the `procs` of the submission that this one resubmits, with the rows that `rowsOf` had. */
  part?: { procs: number[]; isEdited: boolean; freshRows: boolean; rowsOf: number };
  /** The digest of the submit file when an edit that it lacks was sent. While it still has it, it has no news. */
  editedFrom?: string;
}

/** What is known of a submission before a byte is sent. */
export interface Intent {
  token: string;
  file: string;
  connection: Connection;
  choices: Choices;
  resubmits: number | null;
  root: string;
}

export interface SubmissionRecord extends Intent {
  id: number;
  createdAt: number;
  state: SubmissionState;
  sentAt: number | null;
  cluster: number | null;
  logOffset: number;
  logZone: number | null;
  setAside: string | null;
  fetchPaused: 0 | 1;
  failure: Failure | null;
}

type Row = Omit<SubmissionRecord, 'connection' | 'choices' | 'failure'> & {
  connection: string;
  choices: string;
  failure: string | null;
};

const SELECT = `
  SELECT id, token, file, connection_json AS connection, choices_json AS choices, created_at AS createdAt, state,
    resubmits, root, sent_at AS sentAt, cluster, log_offset AS logOffset, log_zone AS logZone, set_aside AS setAside,
    fetch_paused AS fetchPaused, failure_json AS failure
  FROM submissions`;

export class SubmissionStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Gives its id. A retry passes the id of the submission that it replaces. */
  add(intent: Intent, text: string, { jobs: _jobs, ...plan }: Plan, replaces?: number): number {
    this.#database.prepare('DELETE FROM submissions WHERE id = ?').run(replaces ?? null);
    const { lastInsertRowid } = this.#database
      .prepare(
        `INSERT INTO submissions (id, token, file, connection_json, choices_json, created_at, state, resubmits, root)
         VALUES (@id, @token, @file, @connection, @choices, @now, 'sending', @resubmits, @root)`,
      )
      .run({
        ...intent,
        id: replaces ?? null,
        connection: JSON.stringify(intent.connection),
        choices: JSON.stringify(intent.choices),
        now: Date.now(),
      });
    this.#database.prepare('INSERT INTO plans VALUES (?, ?, ?)').run(lastInsertRowid, text, JSON.stringify(plan));
    return Number(lastInsertRowid);
  }

  find(id: number): SubmissionRecord | undefined {
    return this.#select('WHERE id = ?', id)[0];
  }

  withToken(token: string): SubmissionRecord | undefined {
    return this.#select('WHERE token = ?', token)[0];
  }

  unfinished(): SubmissionRecord[] {
    return this.#select("WHERE state IN ('sending', 'unknown', 'submitted')");
  }

  newestFirst(offset: number, limit: number): SubmissionRecord[] {
    return this.#select('ORDER BY id DESC LIMIT ? OFFSET ?', limit, offset);
  }

  count(): number {
    return this.#database.prepare<[], number>('SELECT count(*) FROM submissions').pluck().get()!;
  }

  text(id: number): string {
    return this.#database.prepare<[number], string>('SELECT text FROM plans WHERE submission = ?').pluck().get(id)!;
  }

  commands(id: number): Plan['commands'] {
    const query = "SELECT plan_json -> 'commands' FROM plans WHERE submission = ?";
    return JSON.parse(this.#database.prepare<[number], string>(query).pluck().get(id)!);
  }

  queue(id: number): Plan['queue'] {
    const query = "SELECT plan_json -> 'queue' FROM plans WHERE submission = ?";
    return JSON.parse(this.#database.prepare<[number], string>(query).pluck().get(id)!);
  }

  markLaunched(id: number): void {
    this.#update(id, 'sent_at = ?', Date.now());
  }

  markSubmitted(id: number, cluster: number): void {
    this.#update(id, "state = 'submitted', cluster = ?, failure_json = NULL", cluster);
  }

  setState(id: number, state: SubmissionState, failure: Failure | null = null): void {
    this.#update(id, 'state = ?, failure_json = ?', state, failure && JSON.stringify(failure));
  }

  setFailure(id: number, failure: Failure | null): void {
    this.#update(id, 'failure_json = ?', failure && JSON.stringify(failure));
  }

  setLogPlace(id: number, offset: number, zone: number | null): void {
    this.#update(id, 'log_offset = ?, log_zone = ?', offset, zone);
  }

  pauseFetching(id: number, isPaused: boolean): void {
    this.#update(id, 'fetch_paused = ?', Number(isPaused));
  }

  setDatedFolder(id: number, folder: string): void {
    this.#update(id, 'set_aside = ?', folder);
  }

  #update(id: number, assignments: string, ...values: (string | number | null)[]): void {
    this.#database.prepare(`UPDATE submissions SET ${assignments} WHERE id = ?`).run(...values, id);
  }

  #select(clauses: string, ...values: (string | number)[]): SubmissionRecord[] {
    const rows = this.#database.prepare<unknown[], Row>(`${SELECT} ${clauses}`).all(...values);
    return rows.map((row) => ({
      ...row,
      connection: JSON.parse(row.connection),
      choices: JSON.parse(row.choices),
      failure: JSON.parse(row.failure ?? 'null'),
    }));
  }
}
